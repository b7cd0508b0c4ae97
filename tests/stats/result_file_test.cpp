#include <tallygrind/report.hpp>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

const std::string fixed_keys_only = R"json({"format": "tallygrind", "version": 1,
 "context": {"valgrind": "v", "compiler": "c", "libc": "l", "cpu": "x"},
 "benchmarks": [{"name": "push_back", "status": "ok", "number": 100, "warnings": [],
   "counts": {"total": 1312, "baseline": 312, "denoised": 1312, "per_iteration": 10, "stable": true,
     "functions": [{"name": "f(int)", "object": "libx.so", "self": 1312, "inclusive": 1312, "calls": 100}]},
   "time": {"median_ns": 2, "iqr_ns": 0.75, "samples_ns": [1, 2, 2.5]}}]})json";

Result edited(std::string_view from, std::string_view to) {
  return parse_result(detail::replace_all(fixed_keys_only, from, to));
}

TEST_CASE("a result with only the fixed keys is read") {
  const Benchmark benchmark = parse_result(fixed_keys_only).benchmarks.at(0);
  CHECK(benchmark.counts->per_iteration() == 10);
  CHECK(benchmark.time->samples_ns() == std::vector<double>{1, 2, 2.5});
  CHECK(benchmark.info.context.at("compiler") == "c");
  CHECK_FALSE(edited("true", "false").benchmarks.at(0).counts->stable());
  CHECK(parse_result("\xEF\xBB\xBF" + detail::replace_all(fixed_keys_only, "\n", "\r\n")) ==
        parse_result(fixed_keys_only));
}

TEST_CASE("a result that is damaged or too new is refused") {
  CHECK_THROWS_WITH(edited("\"version\": 1", "\"version\": 2"), has("newer tallygrind"));
  CHECK_THROWS_WITH(
      parse_result(R"({"benchmarks": [{"odd": 1}], "format": "tallygrind", "version": 9})"),
      has("newer tallygrind"));
  CHECK_THROWS_WITH(parse_result(R"({"benchmarks": [{"name": "BM_x"}]})"),
                    has("not a tallygrind result"));
  CHECK_THROWS_WITH(edited("\"total\": 1312", "\"total\": 1300"),
                    has("add up to 1312") && has("push_back"));
  CHECK_THROWS_WITH(edited("\"number\": 100", "\"number\": 0"), has("\"number\" must be"));
  CHECK_THROWS_WITH(edited("\"number\": 100", R"("number": 100, "number": 5)"),
                    has("appears twice"));
  CHECK_THROWS_WITH(edited("\"calls\": 100", "\"callees\": [5, 1, 1]"), has("does not exist"));
  CHECK_THROWS_WITH(edited("\"ok\"", "\"fine\""), has("ok, failed or skipped"));
  CHECK_THROWS_WITH(parse_result(fixed_keys_only.substr(0, 200)), has("truncated"));
  CHECK_THROWS_WITH(parse_result(std::string(1'000'000, '[')), has("32 levels"));
}

TEST_CASE("text that is not JSON is refused with its place") {
  CHECK_THROWS_WITH(parse_result(fixed_keys_only + " x"), has("not valid JSON"));
  CHECK_THROWS_WITH(parse_result(fixed_keys_only + "{}"), has("not valid JSON"));
  CHECK_THROWS_WITH(parse_result(fixed_keys_only + "\n}"), has("line 7: its } closes nothing"));
  CHECK_THROWS_WITH(edited("100,", "100"), has("not valid JSON in lines 3 to 6"));
  CHECK_THROWS_WITH(edited("true", "trux"), has("not valid JSON in lines 3 to 6"));
  CHECK_THROWS_WITH(edited("   \"time", "<<<<<<< HEAD\n\"time"),
                    has("line 6") && has("merge conflict"));
  for (std::size_t size = 0; size < fixed_keys_only.size(); ++size) {
    CHECK_THROWS_WITH(parse_json(fixed_keys_only.substr(0, size)), has("not valid JSON"));
  }
}

TEST_CASE("JSON's strings may hold any mark, and its numbers have any spelling") {
  const detail::JsonValue json =
      parse_json(R"({"a": [{"b": "}]\"<\\", "c": [1e2, 3.0, -4]}, {"b": [1, 0.5, 2]}],
                                                "d": {"e": {"f": 18446744073709551615}}})");
  CHECK(json.at("a").items().at(0).at("b").text() == "}]\"<\\");
  CHECK(json.at("a").items().at(0).at("c").integers() == std::vector<std::int64_t>{100, 3, -4});
  CHECK(json.at("a").items().at(1).at("b").numbers() == std::vector<double>{1, 0.5, 2});
  CHECK(json.at("d").at("e").at("f").number() == 0x1p64);
}

TEST_CASE("an oversized result is refused before it is read") {
  const Sandbox sandbox;
  const std::string path = sandbox.write("huge.json", "{" + std::string(1000, ' '));
  std::filesystem::resize_file(path, std::uintmax_t{3} << 30U);
  CHECK_THROWS_WITH(load(path), has("1024 MiB"));
}

TEST_CASE("any name survives JSON and cannot steer a terminal") {
  Result result = parse_result(fixed_keys_only);
  result.benchmarks[0].info.name = "a\"b\\\n\x1b[2J \xC3\xA9 \xFF";
  CHECK(parse_result(report(result, {.format = Format::json})).benchmarks[0].info.name ==
        "a\"b\\\n\x1b[2J \xC3\xA9 \\xff");
  CHECK_THAT(report(result), has("\\n\\x1b[2J") && !has("\x1b"));
}

TEST_CASE("saving follows a link and keeps permissions") {
  namespace fs = std::filesystem;
  const Sandbox sandbox;
  const std::string real = sandbox.write("real.json", "old");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.json", sandbox.path("link.json"));
  save(parse_result(fixed_keys_only), sandbox.path("link.json"));
  CHECK(fs::is_symlink(sandbox.path("link.json")));
  CHECK(fs::status(real).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(load(real) == parse_result(fixed_keys_only));
  CHECK(std::distance(fs::directory_iterator(sandbox.path()), {}) == 2);
  CHECK_THROWS_WITH(save({}, "/dev/full"), has("No space left"));
}

TEST_CASE("names that differ only in bytes that are not UTF-8 stay apart") {
  const Result saved{{costing("caf\xe9", 1), costing("caf\xe8", 2)}};
  CHECK(parse_result(report(saved, {.format = Format::json})).benchmarks.at(1).info.name ==
        "caf\\xe8");
}

}  // namespace
}  // namespace tallygrind::test
