#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "collector/child/child.hpp"
#include "harness/python/interpreter.hpp"
#include "harness/workloads/hooked.hpp"
#include "harness/workloads/listing.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> asv_configuration(const fs::path& operand) {
  for (const char* name : {"asv.conf.json", "asv.conf.jsonc"}) {
    fs::path file = operand.filename() == name ? operand : operand / name;
    if (std::error_code absent; fs::is_regular_file(file, absent)) return file;
  }
  return std::nullopt;
}

class AsvSuite final : public InterpretedWorkload {
 public:
  AsvSuite(const std::string& python, fs::path configuration)
      : InterpretedWorkload(python, Driver::asv), configuration_(std::move(configuration)) {}

  std::vector<Case> list(const Conditions& conditions) override {
    take(conditions);
    Job job{.threads = conditions.threads, .plan = {.mode = protocol::Mode::list}};
    start_suite(job);
    const ChildStatus status = Child(job, conditions).finish();
    modules_ = status.all("asv_module");
    ids_ = status.all(protocol::case_key);
    if (ids_.empty()) {
      throw NoCases(fmt::format("the suite of {} has no benchmarks.", configuration_.string()));
    }
    return listed_cases(status, {this,
                                 {.threads = conditions.threads, .context = context()},
                                 0,
                                 HookedProgram::default_number});
  }

  void prepare(const Case& chosen, Job& job) const override {
    start_suite(job);
    job.hooks.emplace_back("module", modules_.at(static_cast<std::size_t>(chosen.load)));
    job.choice = {{"case", ids_.at(chosen.index)},
                  {"folder", fmt::format("{}/{:06}", scratch().padded_path(), chosen.index)}};
  }

 private:
  void start_suite(Job& job) const {
    start_driver(job);
    job.hooks.emplace_back("configuration", configuration_);
  }

  fs::path configuration_;
  /// Each is a load of its own.
  std::vector<std::string> modules_;
  std::vector<std::string> ids_;
};

}  // namespace

bool is_for_asv(const std::string& operand) { return asv_configuration(operand).has_value(); }

std::unique_ptr<Workload> open_asv(const Operands& operands) {
  if (operands.names.size() != 1 || !operands.arguments.empty()) {
    throw UsageError(
        "a run takes one asv suite, and no arguments for it. Choose its cases with a filter.",
        {"filters"});
  }
  return std::make_unique<AsvSuite>(operands.python, asv_configuration(operands.names[0]).value());
}

}  // namespace tallygrind::detail
