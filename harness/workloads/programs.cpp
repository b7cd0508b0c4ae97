#include <algorithm>
#include <set>
#include <tallygrind/programs.hpp>

#include "collector/engines/engines.hpp"
#include "collector/runner/runner.hpp"
#include "collector/system/range.hpp"
#include "harness/workloads/kinds.hpp"
#include "harness/workloads/portable_names.hpp"
#include "stats/result/names.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind {
namespace {

using namespace detail;

void require_each_to_match(const std::vector<Case>& cases, const Selection& selection) {
  std::vector<std::string> tags;
  for (const Case& listed : cases) {
    for (const std::string& tag : listed.info.tags) add_once(tags, tag);
  }
  for (const std::string& tag : selection.tags) {
    if (std::ranges::count(tags, tag) != 0) continue;
    throw Error(fmt::format("no case has the tag \"{}\".{}", tag, did_you_mean(tag, tags)),
                {"list"});
  }
  const auto names = names_in(cases, [](const Case& listed) { return listed.info.name; });
  require_each_to_cover(selection.filters, names, "case");
  require_each_to_cover(selection.exclusions, names, "case");
}

/// Also notes in `selection.shard` which cases were shared out.
std::vector<Case> select(std::vector<Case> cases, Selection& selection, bool skips_absent) {
  if (!skips_absent) require_each_to_match(cases, selection);
  std::erase_if(cases, [&](const Case& listed) {
    const auto is_lacked = [&](const std::string& tag) {
      return std::ranges::count(listed.info.tags, tag) == 0;
    };
    return (!selection.filters.empty() && !is_covered(selection.filters, listed.info.name)) ||
           is_covered(selection.exclusions, listed.info.name) ||
           std::ranges::any_of(selection.tags, is_lacked);
  });
  if (cases.empty() && !skips_absent) {
    throw Error("no case has all those tags, matches a filter and is not excluded.", {"list"});
  }

  std::set<std::string_view> names;
  std::string all_names;
  for (const Case& listed : cases) {
    if (!names.insert(listed.info.name).second) {
      throw Error(fmt::format("two cases are named \"{}\". Rename one, or filter them out.",
                              listed.info.name),
                  {"filters"});
    }
    all_names.append(listed.info.name).append("\n");
  }
  std::optional<Shard>& shard = selection.shard;
  if (!shard) return cases;
  require_range("the shard", shard->index, 1, shard->count);
  shard->selection = short_hash(all_names);
  std::vector<Case> share;
  for (auto i = static_cast<std::size_t>(shard->index - 1); i < cases.size();
       i += static_cast<std::size_t>(shard->count)) {
    share.push_back(cases[i]);
  }
  return share;
}

}  // namespace

struct BenchmarkPrograms::State {
  explicit State(Conditions conditions) : runner(both_engines(), std::move(conditions)) {}

  Runner runner;
  std::vector<std::unique_ptr<Workload>> workloads;
  std::vector<Case> cases;
  bool skips_absent = false;
  /// A sentence on each operand that was skipped.
  std::vector<std::string> absent;
};

BenchmarkPrograms::BenchmarkPrograms(const std::vector<std::string>& programs,
                                     Conditions conditions,
                                     const std::vector<std::string>& arguments,
                                     const std::string& python, bool skips_absent)
    : state_(std::make_shared<State>(std::move(conditions))) {
  state_->runner.report_progress("listing cases");
  state_->skips_absent = skips_absent;
  Operands operands{programs, arguments, python};
  std::erase_if(operands.names, [&](const std::string& name) {
    if (!skips_absent || !is_absent(name)) return false;
    state_->absent.push_back(fmt::format("There is no {}.", name));
    return true;
  });
  if (!state_->absent.empty() && std::ranges::none_of(operands.names, is_interpreted)) {
    operands.python.clear();
  }
  for (auto& [name, workload] : open_workloads(operands)) {
    std::vector<Case> cases;
    try {
      cases =
          state_->workloads.emplace_back(std::move(workload))->list(state_->runner.conditions());
      if (cases.empty()) throw NoCases(fmt::format("{} has no cases.", name));
    } catch (const NoCases&) {
      if (!skips_absent) throw;
      state_->absent.push_back(fmt::format("There are no benchmarks in {}.", name));
    }
    for (Case& listed : cases) {
      listed.info.context["arguments"] = arguments.empty() ? "none" : quote_words(arguments);
      make_name_portable(listed.info, std::filesystem::current_path());
    }
    state_->cases.insert(state_->cases.end(), cases.begin(), cases.end());
  }
}

std::vector<Info> BenchmarkPrograms::list(Selection selection) const {
  std::vector<Info> infos;
  for (Case& listed : select(state_->cases, selection, state_->skips_absent)) {
    infos.push_back(std::move(listed.info));
  }
  return infos;
}

Result BenchmarkPrograms::run(Selection selection, const RunOptions& options) {
  if (!options.counts && !options.times) {
    throw UsageError("neither counts nor times are asked for.");
  }
  std::vector<Case> cases = select(state_->cases, selection, state_->skips_absent);
  for (Case& chosen : cases) chosen.number = options.number.value_or(chosen.number);
  if (!options.counting.keep_profile.empty() && cases.size() > 1) {
    throw UsageError("only one case's profile can be kept. Select one with a filter.",
                     {"keep_profile", "filters"});
  }
  Request request{.jobs = options.jobs, .may_fork = options.fork};
  if (options.counts) {
    request.counting.emplace(options.counting).number = options.number.value_or(1);
  }
  if (options.times) request.timing = Sampling::blocked(options.timing);
  Result result =
      cases.empty() && state_->skips_absent ? Result() : state_->runner.measure(cases, request);
  for (const std::string& sentence : state_->absent) {
    result.warnings.push_back(sentence);
    result.warning_codes[sentence] = WarningCode::cases_missed;
  }
  result.shard = selection.shard;
  return result;
}

}  // namespace tallygrind
