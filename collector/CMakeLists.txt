tallygrind_add_layer(tallygrind_collector
  binaries callgrind child clock compile cuda cycles engine engines git processors runner system
  tally valgrind)
target_link_libraries(tallygrind_collector
  PUBLIC tallygrind_stats
  PRIVATE Boost::filesystem Threads::Threads tallygrind::capstone tallygrind::dw tallygrind::elf ZLIB::ZLIB)
target_include_directories(tallygrind_collector SYSTEM PRIVATE ${CAPSTONE_INCLUDE_DIR} ${ELF_INCLUDE_DIR})

# The names of this processor's system calls, as its headers have them.
set(built ${CMAKE_CURRENT_BINARY_DIR})
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -E -dM -x c++ -include sys/syscall.h /dev/null
  OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "#define SYS_[a-z0-9_]+" calls "${macros}")
list(SORT calls)
list(TRANSFORM calls REPLACE "#define SYS_(.+)" "#ifdef SYS_\\1\n{SYS_\\1, \"\\1\"},\n#endif")
list(JOIN calls "\n" calls)
file(CONFIGURE OUTPUT generated/system_call_names.inc CONTENT "${calls}\n")
target_include_directories(tallygrind_collector SYSTEM PRIVATE ${built}/generated)

add_library(tallygrind_runtime OBJECT
  runtime/blocks.cpp runtime/job.cpp runtime/other_threads.cpp runtime/pinning.cpp
  runtime/server.cpp)
tallygrind_configure_runtime(tallygrind_runtime)

# It travels inside the library.
add_executable(tallygrind_launcher valgrind/launcher/main.cpp)
tallygrind_configure_runtime(tallygrind_launcher)
target_link_options(tallygrind_launcher PRIVATE -fno-sanitize=all -Wl,--as-needed)
set_target_properties(tallygrind_launcher PROPERTIES DEBUG_POSTFIX "" SKIP_BUILD_RPATH ON
  RUNTIME_OUTPUT_DIRECTORY $<1:${built}>)
add_dependencies(tallygrind_collector tallygrind_launcher)
set_source_files_properties(valgrind/embedded.cpp PROPERTIES
  OBJECT_DEPENDS ${built}/tallygrind_launcher
  COMPILE_DEFINITIONS "BUILT_FOLDER=\"${built}\"" COMPILE_OPTIONS -fno-lto)

add_subdirectory(tool)
