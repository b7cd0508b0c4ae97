#include <cstdint>

#include "tests/fuzz/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tallygrind::test::exercise_parser(PARSER, {reinterpret_cast<const char*>(data), size});
  return 0;
}
