find_package(Catch2 REQUIRED)
include(Catch)

# clang-tidy looks for its settings above the units, which are in the build folder.
configure_file(../.clang-tidy ${PROJECT_BINARY_DIR}/.clang-tidy COPYONLY)
configure_file(.clang-tidy .clang-tidy COPYONLY)

function(add_test_sources target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  tallygrind_configure(${target})
  tallygrind_unify(${target})
  # The tests wait on child processes, so optimising them would only slow the build.
  target_compile_options(${target} PRIVATE -O0)
endfunction()

add_library(test_support STATIC)
add_test_sources(test_support support)
target_link_libraries(test_support PUBLIC tallygrind_collector Catch2::Catch2 Threads::Threads)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_compile_definitions(test_support PUBLIC TALLYGRIND_CATCH_3)
endif()
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# This one builds without the harness, the command and the kernels.
add_executable(tallygrind_unit_tests)
add_test_sources(tallygrind_unit_tests stats collector)
add_subdirectory(fuzz)
target_link_libraries(tallygrind_unit_tests PRIVATE test_support fuzz_parsers)

add_executable(tallygrind_tests)
add_test_sources(tallygrind_tests harness kernels tools)
target_link_libraries(tallygrind_tests PRIVATE test_support tallygrind)
add_dependencies(tallygrind_tests tallygrind_cli tallygrind_main kernels_all)

if(TALLYGRIND_HAS_CUDA)
  add_subdirectory(doubles)
  add_dependencies(tallygrind_tests stand_in_runtime)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
endif()
set_source_files_properties(support/locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "PROGRAM=\"${PROJECT_BINARY_DIR}/bin/tallygrind\";SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\";PREFIX_PATH=\"${CMAKE_PREFIX_PATH}\";CUDA_HEADERS=\"${cuda_headers}\"")

set(properties TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:")
# A test that starts the command, Valgrind or a browser has the tag [end-to-end].
catch_discover_tests(tallygrind_unit_tests TEST_SPEC "~[end-to-end]"
  PROPERTIES ${properties} LABELS unit ENVIRONMENT TALLYGRIND_TEST_UNIT=1)
catch_discover_tests(tallygrind_unit_tests TEST_SPEC "[end-to-end]" PROPERTIES ${properties})
# Long tests start first, so that no core idles while the last of them runs.
catch_discover_tests(tallygrind_tests TEST_SPEC "[long]" PROPERTIES ${properties} COST 1000)
catch_discover_tests(tallygrind_tests TEST_SPEC "~[long]" PROPERTIES ${properties})

# The examples and the bench's pairs are built as a user would. This shows clang-tidy their flags.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp
  ${PROJECT_SOURCE_DIR}/tools/bench/*.cpp)
add_library(tallygrind_examples OBJECT EXCLUDE_FROM_ALL ${examples})
tallygrind_configure(tallygrind_examples)
target_link_libraries(tallygrind_examples PRIVATE tallygrind)
