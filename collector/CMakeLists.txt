tallygrind_add_layer(tallygrind_collector callgrind child clock compile cuda git processors runner system)
target_link_libraries(tallygrind_collector
  PUBLIC tallygrind_stats
  PRIVATE Boost::filesystem Threads::Threads tallygrind::capstone tallygrind::dw tallygrind::elf)
target_include_directories(tallygrind_collector SYSTEM PRIVATE ${CAPSTONE_INCLUDE_DIR} ${ELF_INCLUDE_DIR})

add_library(tallygrind_runtime OBJECT
  runtime/blocks.cpp runtime/job.cpp runtime/other_threads.cpp runtime/pinning.cpp
  runtime/server.cpp)
tallygrind_configure_runtime(tallygrind_runtime)

# It travels inside the library. Bound at once, since the loader's lookups allocate.
add_library(tallygrind_watcher MODULE runtime/watcher/watcher.cpp)
tallygrind_configure_runtime(tallygrind_watcher)
target_compile_options(tallygrind_watcher PRIVATE -fno-builtin)
target_link_libraries(tallygrind_watcher PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(tallygrind_watcher PRIVATE -fno-sanitize=all -Wl,--as-needed -Wl,-z,now)
set(watcher ${CMAKE_CURRENT_BINARY_DIR}/libtallygrind_watcher.so)
set_target_properties(tallygrind_watcher PROPERTIES DEBUG_POSTFIX "" SKIP_BUILD_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
set_source_files_properties(child/environment.cpp PROPERTIES
  OBJECT_DEPENDS ${watcher} COMPILE_DEFINITIONS "WATCHER_FILE=\"${watcher}\"" COMPILE_OPTIONS -fno-lto)
add_dependencies(tallygrind_collector tallygrind_watcher)
