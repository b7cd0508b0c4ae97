# Only tallygrind::tallygrind needs these, so CMake names a missing one when that target is linked.
find_package(Threads QUIET)
find_package(fmt QUIET)
find_package(Boost CONFIG QUIET COMPONENTS filesystem)
find_package(simdjson QUIET)
find_package(ZLIB QUIET)
include(${CMAKE_CURRENT_LIST_DIR}/tallygrind-libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tallygrind-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tallygrind-add-suite.cmake)
