add_library(tallygrind_runtime OBJECT
  runtime/blocks.cpp runtime/job.cpp runtime/other_threads.cpp runtime/pinning.cpp)
add_library(tallygrind_snippet_runtime STATIC runtime/snippet_main.cpp)
add_executable(tallygrind_loader runtime/loader_main.cpp)
foreach(target tallygrind_runtime tallygrind_snippet_runtime tallygrind_loader)
  tallygrind_configure_runtime(${target})
endforeach()
target_link_libraries(tallygrind_snippet_runtime PRIVATE tallygrind_runtime)
target_link_libraries(tallygrind_loader PRIVATE tallygrind_runtime ${CMAKE_DL_LIBS})
target_link_options(tallygrind_loader PRIVATE -fno-sanitize=all -Wl,--as-needed)

# The generator expression stops multi-configuration generators from adding a subfolder.
set(built ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(tallygrind_snippet_runtime tallygrind_loader PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY $<1:${built}> RUNTIME_OUTPUT_DIRECTORY $<1:${built}> DEBUG_POSTFIX "")
set(headers ${CMAKE_CURRENT_SOURCE_DIR}/include/tallygrind)
set(embedded
  ${built}/libtallygrind_snippet_runtime.a ${built}/tallygrind_loader
  ${headers}/keep.hpp ${headers}/loop.h)
set_source_files_properties(snippet/embedded.cpp PROPERTIES
  OBJECT_DEPENDS "${embedded}"
  COMPILE_DEFINITIONS "BUILT_FOLDER=\"${built}\";HEADER_FOLDER=\"${headers}\""
  COMPILE_OPTIONS -fno-lto)

tallygrind_add_layer(tallygrind snippet)
add_library(tallygrind::tallygrind ALIAS tallygrind)
add_dependencies(tallygrind tallygrind_snippet_runtime tallygrind_loader)
target_link_libraries(tallygrind PUBLIC tallygrind_collector)
