#include <algorithm>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/gate/accepting.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/unicode.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"

namespace tallygrind::test {
namespace {

std::size_t times_in(std::string_view text, std::string_view part) {
  return text.size() - detail::replace_all(text, part, part.substr(1)).size();
}

/// Cases of `families`, which have all risen, each cause's by a share of its own.
struct Risen {
  Risen(int families, int cases, int causes) {
    for (int i = 0; i < families * cases; ++i) {
      const std::string name = fmt::format("a_rather_long_family_{}/size={}", i % families, i);
      before.benchmarks.push_back(costing(name, 1000));
      after.benchmarks.push_back(costing(name, 1100 + i));
      after.benchmarks.back().info.warn(WarningCode::other, "Something is odd.");
    }
    for (Result* side : {&before, &after}) side->benchmarks.push_back(costing("quiet", 5));
    comparison = check(before, after);
    detail::accept(comparison, {}, {}, after, {});
    comparison.revisions = {{"main", {{std::string(40, 'a'), "Old"}}},
                            {"HEAD", {{std::string(40, 'b'), "New"}}}};
    for (int cause = 0; cause < causes; ++cause) {
      comparison.causes.push_back({{fmt::format("f{}.cpp", cause), 7, "a();\nb();\nc();\nd();",
                                    "```\n::error::x\n<b>\ny();", 7, 7}});
      for (int i = cause; i < families * cases; i += causes) {
        comparison.causes.back().benchmarks.push_back(
            {comparison.benchmarks[static_cast<std::size_t>(i)].name, 100.0 + i});
        comparison.benchmarks[static_cast<std::size_t>(i)].unexplained = 0;
      }
    }
  }

  Result before;
  Result after;
  Comparison comparison;
};

TEST_CASE("a report gives the answer in 30 lines, however much has failed") {
  const int families = GENERATE(1, 3, 40);
  const int cases = GENERATE(9, 30);
  const int causes = GENERATE(0, 1, 4, 9);
  Risen risen(families, cases, causes);
  for (const ReportOptions& options :
       {ReportOptions{}, ReportOptions{.width = 80}, ReportOptions{.format = Format::markdown}}) {
    std::string text = report(risen.comparison, options);
    text.resize(std::min(text.find("<details>"), text.size()));
    CAPTURE(text);
    CHECK(std::ranges::count(text, '\n') <= 30);
    CHECK_THAT(text.substr(0, text.find('\n')), has("Gate FAILED") && has("1 unchanged"));
    CHECK_THAT(text, !has("quiet") && !has("\n::error"));
    CHECK(times_in(text, "Something is odd.") == 1);
    CHECK(times_in(text, "cause: ") >=
          static_cast<std::size_t>(std::min(causes, options.width == 0 ? 3 : 2)));

    std::vector<detail::Acceptance> pasted;
    for (std::string_view line : detail::split_lines(text)) {
      line = detail::trim(line);
      if (detail::consume(line, "Tallygrind-Accept: ")) {
        pasted.emplace_back(Comparison::Commit(), std::string(line));
      }
    }
    Comparison again = check(risen.before, risen.after);
    detail::accept(again, pasted, {}, risen.after, {});
    CHECK(again.passed());
  }
}

TEST_CASE("the details have every benchmark, and a shared warning once") {
  const Risen risen(2, 20, 2);
  const std::string text = report(risen.comparison, {.details = true});
  CHECK(times_in(text, "FAIL a_rather") == 40);
  CHECK(times_in(text, "Per iteration") == 40);
  CHECK(times_in(text, "Something is odd.") == 1);
  CHECK_THAT(text, has("a_rather_long_family_0/size=0 +10%"));
  const std::string folded = report(risen.comparison, {.format = Format::markdown});
  CHECK(times_in(folded.substr(folded.find("<details>")), "Per iteration") == 40);
  CHECK(folded.ends_with("</details>\n"));
}

TEST_CASE("no table is wider than 120 columns on a pipe") {
  const auto side = [](int cost) {
    return Result{{counted(std::string(100, 'n'),
                           fmt::format("ob={0}\nfn={0}\n1 {1}\n", std::string(300, 'f'), cost)),
                   costing(std::string(110, 'm'), cost)}};
  };
  const std::string text = report(diff(side(1), side(2)), {.details = true});
  for (const std::string_view line : detail::split_lines(text)) {
    CAPTURE(line);
    const bool is_sentence = line.starts_with("  No edit was found");
    CHECK((is_sentence || detail::display_width(line) <= 120));
  }
}

TEST_CASE("an inconclusive time disagrees with nothing") {
  const auto side = [](const std::vector<double>& times) {
    Benchmark benchmark = costing("b", 100);
    benchmark.add(timed(times));
    return Result{{benchmark}};
  };
  CHECK_THAT(report(diff(side({10}), side({90}))), has("inconclusive") && !has("disagree"));
  CHECK_THAT(report(diff(side({10, 11, 12, 13}), side({90, 91, 92, 93}))), has("time disagree"));
}

}  // namespace
}  // namespace tallygrind::test
