#include <cstdio>
#include <stdexcept>
#include <tallygrind/suite.hpp>

#include "collector/runtime/blocks.hpp"
#include "collector/runtime/job.hpp"
#include "collector/runtime/pinning.hpp"
#include "collector/runtime/server.hpp"

namespace tallygrind {
namespace {

using runtime::note;

struct Case {
  std::string name;
  Parameters parameters;
  Suite::Function function;
  detail::Build build;
};

/// Not a std::exception, so that a benchmark's own handlers let it through.
struct Skip {
  std::string reason;
};

class Registry final : public Suite {
 public:
  static Registry& instance() {
    static Registry registry;
    return registry;
  }

  void defer(void (*filler)(Suite&), detail::Build build) { fillers_.emplace_back(filler, build); }

  void fill() {
    for (const auto& [filler, build] : fillers_) {
      build_ = build;
      filler(*this);
    }
  }

  void add(const std::string& name, const Grid& grid, const Function& function) override {
    if (grid.cases.empty()) throw std::invalid_argument("the grid of " + name + " has no cases");
    for (const Parameters& parameters : grid.cases) {
      Case& added = cases_.emplace_back(Case{name, parameters, function, build_});
      for (const auto& [key, value] : parameters.values) {
        added.name.append("/").append(key).append("=").append(value.text());
      }
    }
  }

  const std::vector<Case>& cases() const { return cases_; }

 private:
  std::vector<std::pair<void (*)(Suite&), detail::Build>> fillers_;
  detail::Build build_{};
  std::vector<Case> cases_;
};

void list(const Case& listed) {
  note(protocol::case_key, listed.name.c_str());
  note(protocol::compiler_key, listed.build.compiler);
  for (const auto& [key, value] : listed.parameters.values) {
    note(protocol::parameter_key, (key + "=" + value.text()).c_str());
  }
  for (const std::string& tag : listed.parameters.tags) note(protocol::tag_key, tag.c_str());
  if (listed.parameters.number != 0) {
    note(protocol::number_key, static_cast<std::uint64_t>(listed.parameters.number));
  }
  if (!listed.build.optimised) {
    note(protocol::warning_key,
         "The suite was built without optimisation. Add -O2, or build as Release.");
  }
}

/// Any other exception ends the process, and the collector reports it as for a snippet.
void run_planned_case() {
  const Case& planned = Registry::instance().cases().at(runtime::plan().case_index);
  State state(planned.parameters);
  runtime::start_measuring(runtime::Style::suite);
  try {
    planned.function(state);
  } catch (const Skip& skip) {
    note(protocol::skipped_key, skip.reason.empty() ? "no reason given" : skip.reason.c_str());
    runtime::finish();
  }
}

}  // namespace

bool detail::register_cases(void (*fill)(Suite&), Build build) {
  Registry::instance().defer(fill, build);
  return true;
}

// A process has one case, but to the user these belong to it.
// NOLINTBEGIN(readability-convert-member-functions-to-static,bugprone-std-exception-baseclass)
void State::set_bytes(std::uint64_t bytes) const { note(protocol::bytes_key, bytes); }

void State::set_items(std::uint64_t items) const { note(protocol::items_key, items); }

void State::skip(const std::string& reason) const { throw Skip{reason}; }
// NOLINTEND(readability-convert-member-functions-to-static,bugprone-std-exception-baseclass)

}  // namespace tallygrind

int main(int /*argc*/, char** argv) {
  using namespace tallygrind;
  if (!runtime::has_job()) {
    static_cast<void>(std::fprintf(stderr, "%s Measure it with: tallygrind run %s\n",
                                   protocol::suite_signature, argv[0]));
    return 2;
  }
  Registry::instance().fill();
  if (runtime::plan().mode == protocol::Mode::list) {
    for (const Case& listed : Registry::instance().cases()) list(listed);
    runtime::finish();
  }
  // After registration, so that adding a case moves nothing in the others.
  runtime::pin_memory(runtime::Region::benchmark);
  runtime::serve_if_asked();
  runtime::call_on_pinned_stack(run_planned_case);
  runtime::finish_measuring();
}
