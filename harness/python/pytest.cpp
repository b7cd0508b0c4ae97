#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "collector/child/child.hpp"
#include "collector/child/failure.hpp"
#include "harness/python/interpreter.hpp"
#include "harness/workloads/hooked.hpp"
#include "harness/workloads/listing.hpp"
#include "stats/result/names.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

class PytestSession final : public InterpretedWorkload {
 public:
  PytestSession(const std::string& python, std::vector<std::string> arguments)
      : InterpretedWorkload(python, Driver::pytest), arguments_(std::move(arguments)) {}

  std::vector<Case> list(const Conditions& conditions) override {
    take(conditions);
    Job job{.threads = conditions.threads, .plan = {.mode = protocol::Mode::list}};
    start_pytest(job);
    Child child(job, conditions);
    const Outcome outcome = child.process().wait();
    const ChildStatus status = child.status();
    if (outcome.exit_status != 0 && status.last(protocol::error_key).empty()) {
      throw Error(
          "pytest did not get as far as its tests." + last_lines("It says:", outcome.log, 40),
          {"python"});
    }
    require_finished(job, outcome, status);
    std::vector<Case> cases =
        listed_cases(status, {this,
                              {.threads = conditions.threads, .context = context()},
                              0,
                              HookedProgram::default_number});
    if (cases.empty()) {
      throw NoCases(fmt::format(
          "pytest finds no test that takes the fixture `benchmark`, or has that mark, in {}.",
          join(arguments_, " ")));
    }
    ids_ = names_in(cases, [](const Case& listed) { return listed.info.name; });
    return cases;
  }

  void prepare(const Case& chosen, Job& job) const override {
    start_pytest(job);
    job.choice.emplace_back("test", ids_.at(chosen.index));
  }

 private:
  void start_pytest(Job& job) const {
    start_driver(job);
    append(job.arguments, arguments_);
    job.hooks.emplace_back("cache", scratch().padded_path() + "/cache");
  }

  std::vector<std::string> arguments_;
  /// As pytest has them.
  std::vector<std::string> ids_;
};

}  // namespace

bool is_for_pytest(const std::string& operand) {
  return operand.ends_with(".py") || contains(operand, ".py::") ||
         std::filesystem::is_directory(operand);
}

std::unique_ptr<Workload> open_pytest(const Operands& operands) {
  std::vector<std::string> words = operands.names;
  append(words, operands.arguments);
  return std::make_unique<PytestSession>(operands.python, std::move(words));
}

}  // namespace tallygrind::detail
