find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp stats/*.cpp collector/*.cpp harness/*.cpp
  kernels/*.cpp tools/*.cpp)
add_executable(tallygrind_tests ${sources})
tallygrind_configure(tallygrind_tests)
tallygrind_unify(tallygrind_tests)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# clang-tidy looks for its settings above the units, which are in the build folder.
configure_file(../.clang-tidy ${PROJECT_BINARY_DIR}/.clang-tidy COPYONLY)
configure_file(.clang-tidy .clang-tidy COPYONLY)
# The tests wait on child processes, so optimising them would only slow the build.
target_compile_options(tallygrind_tests PRIVATE -O0)
target_link_libraries(tallygrind_tests PRIVATE tallygrind fuzz_parsers Catch2::Catch2 Threads::Threads)
add_subdirectory(fuzz)
if(TALLYGRIND_HAS_CUDA)
  add_subdirectory(doubles)
  add_dependencies(tallygrind_tests stand_in_runtime)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
endif()
set_source_files_properties(support/locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "PROGRAM=\"${PROJECT_BINARY_DIR}/bin/tallygrind\";SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\";PREFIX_PATH=\"${CMAKE_PREFIX_PATH}\";CUDA_HEADERS=\"${cuda_headers}\"")
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_compile_definitions(tallygrind_tests PRIVATE TALLYGRIND_CATCH_3)
endif()
add_dependencies(tallygrind_tests tallygrind_cli tallygrind_main kernels_all)

set(properties TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:")
# Long tests start first, so that no core idles while the last of them runs.
catch_discover_tests(tallygrind_tests TEST_SPEC "[long]" PROPERTIES ${properties} COST 1000)
catch_discover_tests(tallygrind_tests TEST_SPEC "~[long]" PROPERTIES ${properties})

# The examples and the bench's pairs are built as a user would. This shows clang-tidy their flags.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp
  ${PROJECT_SOURCE_DIR}/tools/bench/*.cpp)
add_library(tallygrind_examples OBJECT EXCLUDE_FROM_ALL ${examples})
tallygrind_configure(tallygrind_examples)
target_link_libraries(tallygrind_examples PRIVATE tallygrind)
