#include "stats/io/files.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("the fuzzers' seeds are accepted and what they once found does no harm") {
  const std::string parser = GENERATE("profile", "annotate", "sass", "result");
  int seeds = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(source_folder() / "tests/fuzz/inputs" / parser)) {
    CAPTURE(entry.path());
    const bool is_accepted = exercise_parser(parser, detail::read_if_present(entry.path()));
    if (!entry.path().filename().string().starts_with("seed")) continue;
    CHECK(is_accepted);
    ++seeds;
  }
  CHECK(seeds > 0);
}

}  // namespace
}  // namespace tallygrind::test
