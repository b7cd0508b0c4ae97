add_library(tallygrind_runtime OBJECT
  runtime/blocks.cpp runtime/job.cpp runtime/other_threads.cpp runtime/pinning.cpp
  runtime/server.cpp)

# These four travel inside the library, so that it needs no file beside it.
add_library(tallygrind_snippet_runtime STATIC runtime/snippet_main.cpp)
add_executable(tallygrind_loader runtime/loader_main.cpp)
add_library(tallygrind_preload MODULE runtime/preload.cpp runtime/google_benchmark.cpp)
add_executable(tallygrind_launcher runtime/launcher_main.cpp)
set(embedded_targets
  tallygrind_snippet_runtime tallygrind_loader tallygrind_preload tallygrind_launcher)

set(built ${CMAKE_CURRENT_BINARY_DIR})
tallygrind_configure_runtime(tallygrind_runtime)
foreach(target ${embedded_targets})
  tallygrind_configure_runtime(${target})
  target_link_options(${target} PRIVATE -fno-sanitize=all -Wl,--as-needed)
  # The generator expression stops multi-configuration generators from adding a subfolder.
  set_target_properties(${target} PROPERTIES DEBUG_POSTFIX "" SKIP_BUILD_RPATH ON
    ARCHIVE_OUTPUT_DIRECTORY $<1:${built}> LIBRARY_OUTPUT_DIRECTORY $<1:${built}>
    RUNTIME_OUTPUT_DIRECTORY $<1:${built}>)
endforeach()
target_link_libraries(tallygrind_snippet_runtime PRIVATE tallygrind_runtime)
target_link_libraries(tallygrind_loader PRIVATE tallygrind_runtime ${CMAKE_DL_LIBS})
target_link_libraries(tallygrind_preload PRIVATE tallygrind_runtime Threads::Threads ${CMAKE_DL_LIBS})
# Bound at once and to itself, so that the loader never runs within a counted region for our sake.
target_link_options(tallygrind_preload PRIVATE -Wl,-z,now -Wl,-Bsymbolic)

set(embedded_files
  ${built}/libtallygrind_snippet_runtime.a ${built}/tallygrind_loader
  ${built}/libtallygrind_preload.so ${built}/tallygrind_launcher
  ${CMAKE_CURRENT_SOURCE_DIR}/include/tallygrind/keep.hpp
  ${CMAKE_CURRENT_SOURCE_DIR}/include/tallygrind/loop.h
  ${CMAKE_CURRENT_SOURCE_DIR}/include/tallygrind/gpu_hooks.h
  ${CMAKE_CURRENT_SOURCE_DIR}/include/tallygrind/gpu_timer.cuh
  ${CMAKE_CURRENT_SOURCE_DIR}/runtime/driver.py)
set_source_files_properties(workloads/embedded.cpp PROPERTIES
  OBJECT_DEPENDS "${embedded_files}"
  COMPILE_DEFINITIONS "BUILT_FOLDER=\"${built}\";SOURCE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\""
  COMPILE_OPTIONS -fno-lto)

tallygrind_add_layer(tallygrind snippet workloads)
add_library(tallygrind::tallygrind ALIAS tallygrind)
add_dependencies(tallygrind ${embedded_targets})
target_link_libraries(tallygrind PUBLIC tallygrind_collector)

add_library(tallygrind_main STATIC suite/grid.cpp suite/main.cpp $<TARGET_OBJECTS:tallygrind_runtime>)
add_library(tallygrind::main ALIAS tallygrind_main)
tallygrind_configure(tallygrind_main)
target_compile_options(tallygrind_main PRIVATE -fno-sanitize=all)
target_include_directories(tallygrind_main PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(tallygrind_main PROPERTIES EXPORT_NAME main)
install(TARGETS tallygrind_main EXPORT tallygrind)
