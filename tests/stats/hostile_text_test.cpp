#include <set>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("no format lets a name steer a terminal or a CI log") {
  // ESC, BEL, the C1 form of "ESC [", and two characters that reverse text.
  const Words controls{
      "\x1b", "\a", "\xC2\x9B", {'\xE2', '\x80', '\xAE'}, {'\xE2', '\x81', '\xA6'}};
  const std::string name = "::error::x" + detail::join(controls, "-") + "##[error]";
  const auto result = [&](int cost) {
    return Result{{counted(name + "\n::warning::y", fmt::format("fn={}\n1 {}\n", name, cost))}};
  };
  const Result before = result(10);
  const Result after = result(20);
  for (const Format format :
       {Format::text, Format::json, Format::markdown, Format::csv, Format::junit, Format::bencher,
        Format::github_benchmark, Format::html, Format::folded}) {
    const std::string text = report(after, {.format = format}) +
                             report(check(before, after), before, after, {.format = format});
    CAPTURE(format);
    CHECK_THAT(text, has("error::x") && !has("##[error"));
    for (const std::string& control : controls) CHECK_THAT(text, !has(control));
    for (const std::string_view line : detail::split_lines(text)) {
      CHECK_FALSE(detail::trim(line).starts_with("::"));
    }
  }
  CHECK(parse_result(report(after, {.format = Format::json})) == after);
}

TEST_CASE("wide and combining characters keep a table in line") {
  const std::string text =
      report({{counted("b", "ob=x\nfn=排序函数\n1 9\nfn=e\xCC\x81tat\n1 8\nfn=plain\n1 7\n")}});
  CHECK_THAT(text, has("排序函数  x\n") && has("tat      x\n") && has("plain     x\n"));
  for (std::size_t width = 4; width < 20; ++width) {
    CHECK(detail::display_width(detail::abbreviate("排序函数排序函数排序函数", width)) <= width);
  }
}

TEST_CASE("long names fit Bencher and stay distinct") {
  const std::string start = detail::replace_all(std::string(400, 'x'), "x", "排");
  const detail::JsonValue json = parse_json(
      report({{costing(start + "a", 1), costing(start + "b", 2)}}, {.format = Format::bencher}));
  std::set<std::string> names;
  for (const detail::JsonValue& benchmark : json.members()) {
    CHECK(benchmark.key().size() <= 1024);
    CHECK_THAT(benchmark.key(), has("排... #"));
    names.insert(benchmark.key());
  }
  CHECK(names.size() == 2);
}

}  // namespace
}  // namespace tallygrind::test
