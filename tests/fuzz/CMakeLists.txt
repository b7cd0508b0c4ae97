# For `tools/dev fuzz`, which builds with clang. No other build makes these.
foreach(parser profile annotate sass result)
  add_executable(fuzz_${parser} EXCLUDE_FROM_ALL target.cpp)
  tallygrind_configure(fuzz_${parser})
  target_compile_definitions(fuzz_${parser} PRIVATE PARSER="${parser}")
  target_link_libraries(fuzz_${parser} PRIVATE fuzz_parsers)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()

add_library(fuzz_parsers STATIC parsers.cpp)
tallygrind_configure(fuzz_parsers)
target_link_libraries(fuzz_parsers PUBLIC tallygrind_stats)
