#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

const std::string odd_name = "=cmd|<b> \"q\" & `x`,\n@all";
const std::string odd_function = "operator|<T>(A const&, char const*)";

Result odd_result(int cost) {
  Result result{{counted(odd_name, fmt::format("fn={}\n1 {}\n", odd_function, cost)),
                 costing("plain_name", 5), without_figures("idle", Status::skipped)}};
  result.benchmarks[0].add(timed({10, 20, 30}));
  return result;
}

std::string odd_report(Format format) {
  return report(check(odd_result(100), odd_result(200)), {.format = format});
}

/// Python's parsers are the independent judge of what we write.
std::string read_with_python(const std::string& text, const std::string& script) {
  const Sandbox sandbox;
  sandbox.write("report", text);
  return sandbox.must_run(
      {"/usr/bin/python3", "-c", script, source_folder() / "docs/result.schema.json"});
}

TEST_CASE("JUnit keeps names as text and marks each outcome") {
  const std::string script = R"(
import xml.etree.ElementTree as xml
suite = xml.parse('report').find('testsuite')
print(suite.get('tests'), suite.get('failures'), suite.get('errors'), suite.get('skipped'), suite[0].get('name'), ''.join(suite[0].itertext())))";
  CHECK_THAT(read_with_python(odd_report(Format::junit), script),
             has("3 1 0 1 " + odd_name) && has(odd_function));
  CHECK_THAT(read_with_python(report(odd_result(1), {.format = Format::junit}), script),
             has("3 0 0 1 " + odd_name));
  CHECK_THAT(
      read_with_python(
          report(check(nullptr, {{costing("\x01\xFF", 1)}}), {.format = Format::junit}), script),
      has("2 0 1 1"));
}

TEST_CASE("CSV keeps names as text and never as formulas") {
  const std::string script = R"(
import csv
rows = list(csv.reader(open('report', newline='')))
assert len({len(row) for row in rows}) == 1
print(*('~'.join(row) for row in rows), sep='\n'))";
  CHECK_THAT(
      read_with_python(odd_report(Format::csv), script),
      has("\n'" + odd_name + "~regressed~false~part~Ir~" + odd_function + "~~100~200~100\n"));
  CHECK_THAT(read_with_python(report(odd_result(9), {.format = Format::csv}), script),
             has("\n'" + odd_name + "~ok~Ir~1~9~0~9~9~true~20~"));
}

TEST_CASE("Markdown keeps names as text and fits a comment") {
  const std::string markdown = odd_report(Format::markdown);
  CHECK(markdown.starts_with("### Gate FAILED"));
  CHECK_THAT(markdown, !has("<b>") && !has("<T>") && !has("cmd|") && !has("operator|") &&
                           !has("`x`") && !has("\n@all"));
  CHECK_THAT(markdown, has("<code>operator&#124;&lt;T&gt;(A const&amp;, char const&#42;)</code>"));
  CHECK_THAT(report(odd_result(1), {.format = Format::markdown}),
             has("| `plain_name` |") && !has("<b>"));

  Result before;
  Result after;
  for (int i = 0; i < 2000; ++i) {
    before.benchmarks.push_back(costing(fmt::format("case {}", i), 1000));
    after.benchmarks.push_back(costing(fmt::format("case {}", i), i == 1999 ? 2000 : 1001));
  }
  const std::string large = report(check(before, after), {.format = Format::markdown});
  CHECK(large.size() < 65'536);
  CHECK_THAT(large.substr(0, 300), has("FAIL case 1999"));
  CHECK_THAT(large, has("Cut short"));
}

TEST_CASE("the history formats carry the new figures") {
  const detail::JsonValue bencher = parse_json(odd_report(Format::bencher));
  CHECK(bencher.members().size() == 2);
  CHECK(bencher.at(odd_name).at("instructions").at("value").number() == 200);
  CHECK(bencher.at(odd_name).at("latency").at("value").number() == 20);
  const detail::JsonValue action = parse_json(odd_report(Format::github_benchmark));
  REQUIRE(action.items().size() == 3);
  CHECK(action.items()[0].at("name").text() == odd_name);
  CHECK(action.items()[0].at("value").number() == 200);
  CHECK(action.items()[1].at("unit").text() == "ns");
  CHECK(report(odd_result(200), {.format = Format::bencher}) == odd_report(Format::bencher));
}

TEST_CASE("a comparison as JSON has the fixed keys") {
  const detail::JsonValue json = parse_json(odd_report(Format::json));
  const detail::JsonValue& benchmark = json.at("benchmarks").items().at(0);
  CHECK_FALSE(json.at("passed").boolean());
  CHECK(benchmark.at("name").text() == odd_name);
  CHECK(benchmark.at("verdict").text() == "regressed");
  CHECK(benchmark.at("delta").number() == 100);
  CHECK(benchmark.at("functions").items().at(0).at("name").text() == odd_function);
  CHECK(benchmark.at("functions").items().at(0).at("delta").number() == 100);
}

TEST_CASE("results and baselines fit a schema that lists all their keys", "[end-to-end]") {
  const std::string script = R"(
import json, sys, jsonschema
def close(schema):
    if schema.get('type') == 'object' and 'properties' in schema:
        schema.setdefault('additionalProperties', False)
    return schema
validator = jsonschema.Draft7Validator(json.load(open(sys.argv[1]), object_hook=close))
print(*(error.message for error in validator.iter_errors(json.load(open('report')))), end=''))";
  const Sandbox sandbox;
  Result result = random_result(1);
  result.benchmarks.push_back(without_figures("broken", Status::failed));
  result.benchmarks.push_back(
      sandbox.measure({"count", "delete new volatile int;", "--cxxflags", "-O0", "--setup", ";",
                       "--time", "--cache-sim", "--warm-up", "0"}));
  const std::string json = report(result, {.format = Format::json});
  CHECK(read_with_python(json, script).empty());
  CHECK(read_with_python(report(result, {.format = Format::baseline}), script).empty());
  CHECK_THAT(read_with_python(detail::replace_all(json, "\"total\"", "\"sum\""), script),
             has("'total' is a required property"));
}

}  // namespace
}  // namespace tallygrind::test
