#include "collector/suite/suite_program.hpp"

#include "collector/child/failure.hpp"
#include "collector/clock/wall_clock.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

void describe_case(Case& described, std::string_view key, const std::string& value) {
  Info& info = described.info;
  if (key == protocol::tag_key) info.tags.push_back(value);
  if (key == protocol::compiler_key) info.context["compiler"] = value;
  if (key == protocol::warning_key) info.warnings.push_back(value);
  if (key == protocol::number_key) {
    described.number = parse_integer(value).value_or(described.number);
  }
  if (key != protocol::parameter_key) return;
  const auto& [name, text] = info.parameters.emplace_back(value.substr(0, value.find('=')),
                                                          value.substr(value.find('=') + 1));
  if (name != "threads") return;
  const std::int64_t threads = parse_integer(text).value_or(0);
  if (threads < 1 || threads > 4096) {
    throw Error(fmt::format("{}: the parameter \"threads\" must be from 1 to 4096.", info.name));
  }
  info.threads = static_cast<int>(threads);
}

class OwnSuite final : public SuiteProgram {
 public:
  bool needs_preload() const override { return false; }

  std::vector<Case> list(const Launch& launch) const override {
    const Job job(launch, {.mode = protocol::Mode::list});
    const Outcome outcome = run(job.command());
    const ChildStatus status = job.status();
    require_finished(launch, outcome, status, "");
    std::vector<Case> cases;
    for (const auto& [key, value] : status.records()) {
      if (key == protocol::case_key) {
        cases.push_back(
            {{.name = value, .threads = launch.threads}, static_cast<std::uint32_t>(cases.size())});
      }
      if (!cases.empty()) describe_case(cases.back(), key, value);
    }
    return cases;
  }

  Order order(const Case& chosen, Order order) const override {
    order.case_index = chosen.index;
    return order;
  }

  Measurement time(const Launch& launch, const Case& chosen,
                   const Sampling& sampling) const override {
    return measure_time(launch, sampling, order(chosen, {}));
  }
};

}  // namespace

std::unique_ptr<SuiteProgram> open_suite(const std::filesystem::path& program) {
  // tallygrind itself has all of these texts, but also this one.
  const bool is_program =
      file_contains(program, "\177ELF") && !file_contains(program, "--command-line-only=yes");
  if (is_program && file_contains(program, protocol::suite_signature)) {
    return std::make_unique<OwnSuite>();
  }
  if (is_program &&
      (file_contains(program, "_ZN9benchmark") || file_contains(program, "benchmark_list_tests"))) {
    return google_benchmark_program();
  }
  throw Error(
      fmt::format("{} is neither a tallygrind suite nor a Google Benchmark program. To count any "
                  "program as a whole, use `tallygrind exec`.",
                  program.string()));
}

}  // namespace tallygrind::detail
