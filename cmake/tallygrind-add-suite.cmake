# tallygrind_add_suite(NAME SOURCES file... [LIBRARIES target...] [BASELINE file] [CONFIG file]
#                      [RUN_OPTIONS option...] [CHECK_OPTIONS option...])
#
# Adds the program NAME, the tests NAME.run and NAME.check, and the target NAME-accept, which writes
# the baseline. That is NAME.baseline.json in the current source folder unless BASELINE names
# another; CONFIG defaults to the tallygrind.toml there, if there is one.
function(tallygrind_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BASELINE;CONFIG"
    "SOURCES;LIBRARIES;RUN_OPTIONS;CHECK_OPTIONS")
  if(NOT arg_SOURCES)
    set(arg_SOURCES ${arg_UNPARSED_ARGUMENTS})
  elseif(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tallygrind_add_suite: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_SOURCES)
    message(FATAL_ERROR "tallygrind_add_suite: ${name} has no SOURCES.")
  endif()
  if(NOT arg_BASELINE)
    set(arg_BASELINE ${name}.baseline.json)
  endif()
  if(arg_CONFIG)
    list(APPEND arg_CHECK_OPTIONS --config ${arg_CONFIG})
  endif()

  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE tallygrind::main ${arg_LIBRARIES})
  # Source lines for the reports, in a form that Valgrind 3.19 can read.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-gdwarf-4>)

  set(result ${CMAKE_CURRENT_BINARY_DIR}/${name}.json)
  set(run $<TARGET_FILE:tallygrind::cli> run $<TARGET_FILE:${name}> -o ${result} ${arg_RUN_OPTIONS})
  set(check $<TARGET_FILE:tallygrind::cli> check ${arg_BASELINE} ${result} ${arg_CHECK_OPTIONS})
  add_test(NAME ${name}.run COMMAND ${run} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME ${name}.check COMMAND ${check} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # Serial, since a run uses every core and may be timing.
  set_tests_properties(${name}.run PROPERTIES FIXTURES_SETUP ${name}.result RUN_SERIAL ON)
  set_tests_properties(${name}.check PROPERTIES FIXTURES_REQUIRED ${name}.result)
  add_custom_target(${name}-accept COMMAND ${run} COMMAND ${check} --accept
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM USES_TERMINAL)
  add_dependencies(${name}-accept ${name})
endfunction()
