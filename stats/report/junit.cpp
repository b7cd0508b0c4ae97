#include <algorithm>

#include "stats/report/formats.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

struct TestCase {
  std::string name;
  /// "failure" for a regression, "error" for any other fault, "skipped", or empty for a pass.
  std::string_view outcome{};
  std::string message{};
  std::string details{};
};

/// XML 1.0 has no way to write most control characters, and turns raw line breaks in an attribute
/// into spaces.
std::string escaped(std::string_view text, bool is_attribute = true) {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  std::string xml;
  for (const char c : replace_all(replace_all(printable_lines(text), "\xEF\xBF\xBE", replacement),
                                  "\xEF\xBF\xBF", replacement)) {
    if (c == '&' || c == '<' || c == '>' || c == '"') {
      xml += std::map<char, const char*>{
          {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}}[c];
    } else if (static_cast<unsigned char>(c) >= 0x20 || (c == '\n' && !is_attribute)) {
      xml += c;
    } else {
      xml += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return xml;
}

std::string to_xml(const std::vector<TestCase>& cases) {
  const auto count = [&](std::string_view outcome) {
    return std::ranges::count(cases, outcome, &TestCase::outcome);
  };
  const std::string totals =
      fmt::format(R"(name="tallygrind" tests="{}" failures="{}" errors="{}")", cases.size(),
                  count("failure"), count("error"));
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} "
      "skipped=\"{1}\">\n",
      totals, count("skipped"));
  for (const TestCase& test : cases) {
    xml += fmt::format("    <testcase classname=\"tallygrind\" name=\"{}\">\n", escaped(test.name));
    if (!test.outcome.empty()) {
      xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", test.outcome,
                         escaped(test.message), escaped(test.message, false));
    }
    if (!test.details.empty()) {
      xml += fmt::format("      <system-out>{}</system-out>\n", escaped(test.details, false));
    }
    xml += "    </testcase>\n";
  }
  return inert_in_logs(xml + "  </testsuite>\n</testsuites>\n");
}

void apply_findings(TestCase& test, const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    if (finding.allowed) continue;
    if (test.outcome != "failure") {
      test.outcome = finding.kind == Finding::Kind::regression ? "failure" : "error";
    }
    test.message += (test.message.empty() ? "" : "\n") + finding.message;
  }
}

}  // namespace

std::string result_junit(const Result& result, const ReportOptions& options) {
  std::vector<TestCase> cases;
  for (const Benchmark& benchmark : result.benchmarks) {
    TestCase& test =
        cases.emplace_back(TestCase{.name = benchmark.info.name, .message = benchmark.reason});
    if (benchmark.status == Status::ok) {
      test.details = result_document({{benchmark}}, options).to_text();
    } else {
      test.outcome = benchmark.status == Status::failed ? "error" : "skipped";
    }
  }
  return to_xml(cases);
}

std::string comparison_junit(const Comparison& comparison, const ReportOptions& options) {
  std::vector<TestCase> cases;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    Document details;
    add_benchmark_details(details, diff, comparison.options, options);
    TestCase& test = cases.emplace_back(TestCase{.name = diff.name, .details = details.to_text()});
    apply_findings(test, diff.findings);
    if (!test.outcome.empty() || diff.reason.empty()) continue;
    test.outcome = diff.verdict == Verdict::failed && !comparison.gated ? "error" : "skipped";
    test.message = diff.reason;
  }
  TestCase gate{"(the gate as a whole)"};
  apply_findings(gate, comparison.findings);
  if (!gate.outcome.empty()) cases.push_back(gate);
  return to_xml(cases);
}

}  // namespace tallygrind::detail
