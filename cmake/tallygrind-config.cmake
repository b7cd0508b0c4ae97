# Only tallygrind::tallygrind needs these, so CMake names a missing one when that target is linked.
find_package(Threads QUIET)
find_package(fmt QUIET)
find_package(Boost CONFIG QUIET COMPONENTS filesystem)
find_package(simdjson QUIET)
find_package(ZLIB QUIET)
include(${CMAKE_CURRENT_LIST_DIR}/tallygrind-libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tallygrind-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tallygrind-add-suite.cmake)

# The library starts its counting engine, which is a program of its own, from this folder.
get_target_property(tallygrind_headers tallygrind::tallygrind INTERFACE_INCLUDE_DIRECTORIES)
list(GET tallygrind_headers 0 tallygrind_headers)
get_filename_component(tallygrind_tool_folder ${tallygrind_headers}/../libexec/tallygrind ABSOLUTE)
file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/tallygrind_tool_folder.cpp CONTENT
  "extern \"C\" [[gnu::weak]] const char* const tallygrind_tool_folder = R\"path(${tallygrind_tool_folder})path\";\n")
set_property(TARGET tallygrind::tallygrind PROPERTY INTERFACE_SOURCES ${CMAKE_BINARY_DIR}/tallygrind_tool_folder.cpp)
