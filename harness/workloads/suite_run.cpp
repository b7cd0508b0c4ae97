#include "harness/workloads/suite_run.hpp"

#include <algorithm>
#include <set>

#include "collector/child/failure.hpp"
#include "collector/compile/cache.hpp"
#include "collector/suite/many_cases.hpp"
#include "collector/system/interrupt.hpp"
#include "harness/workloads/preload.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// "sort" also selects "sort/n=8".
bool matches_filter(const std::string& filter, const std::string& name) {
  return glob_match(filter, name) || glob_match(filter + "/*", name);
}

void drop_figures(Benchmark& benchmark, Status status, const std::string& reason) {
  if (benchmark.status == Status::ok) benchmark = {benchmark.info, status, reason};
}

/// Runs one step of a case, and records in the case why it did not work.
void attempt(Benchmark& benchmark, const std::function<void()>& step) {
  try {
    step();
  } catch (const Interrupted&) {
    throw;
  } catch (const Skipped& skip) {
    drop_figures(benchmark, Status::skipped, skip.what());
  } catch (const Error& error) {
    drop_figures(benchmark, Status::failed, error.what());
  }
}

}  // namespace

SuiteRun::SuiteRun(const std::vector<std::string>& programs, SuiteOptions options)
    : options_(std::move(options)) {
  options_.conditions.validate();
  options_.conditions.report_progress("listing cases");
  for (const std::string& name : programs) {
    const fs::path path = find_program(fs::exists(name) ? fs::absolute(name).string() : name);
    if (path.empty()) {
      throw Error(fmt::format("{} is not a program that can be run. Build it first.", name));
    }
    programs_.emplace_back(path, open_suite(path));
    Launch launch = options_.conditions;
    launch.program = path;
    std::vector<Case> cases = programs_.back().second->list(launch);
    if (cases.empty()) throw Error(fmt::format("{} has no cases.", name));
    for (Case& listed : cases) selected_.push_back({programs_.size() - 1, std::move(listed)});
  }
  select();
}

void SuiteRun::select() {
  std::vector<std::string> tags;
  for (const Selected& selected : selected_) {
    for (const std::string& tag : selected.listed.info.tags) add_once(tags, tag);
  }
  for (const std::string& tag : options_.tags) {
    if (std::ranges::count(tags, tag) == 0) {
      throw Error(fmt::format("no case has the tag \"{}\".{} --list shows them.", tag,
                              did_you_mean(tag, tags)));
    }
  }
  for (const std::string& filter : options_.filters) {
    if (std::ranges::none_of(selected_, [&](const Selected& selected) {
          return matches_filter(filter, selected.listed.info.name);
        })) {
      throw Error(
          fmt::format("the filter \"{}\" matches no case. It is a glob, as in '*sort*'; --list "
                      "shows the names.",
                      filter));
    }
  }
  std::erase_if(selected_, [&](const Selected& selected) {
    const Info& info = selected.listed.info;
    const bool passes = options_.filters.empty() ||
                        std::ranges::any_of(options_.filters, [&](const std::string& filter) {
                          return matches_filter(filter, info.name);
                        });
    return !passes || std::ranges::any_of(options_.tags, [&](const std::string& tag) {
      return std::ranges::count(info.tags, tag) == 0;
    });
  });
  if (selected_.empty()) {
    throw Error("no case has all those tags and matches a filter. --list shows them.");
  }

  std::set<std::string_view> names;
  std::string all_names;
  for (const Selected& selected : selected_) {
    const std::string& name = selected.listed.info.name;
    if (!names.insert(name).second) {
      throw Error(fmt::format(
          "two cases are named \"{}\". Rename one, or leave them out with --filter.", name));
    }
    all_names.append(name).append("\n");
  }
  if (auto& shard = options_.shard) {
    shard->selection = short_hash(all_names);
    std::vector<Selected> share;
    for (auto i = static_cast<std::size_t>(shard->index - 1); i < selected_.size();
         i += static_cast<std::size_t>(shard->count)) {
      share.push_back(selected_[i]);
    }
    selected_ = std::move(share);
  }
}

std::vector<Info> SuiteRun::cases() const {
  std::vector<Info> infos;
  infos.reserve(selected_.size());
  for (const Selected& selected : selected_) infos.push_back(selected.listed.info);
  return infos;
}

Launch SuiteRun::launch_for(const Selected& selected) const {
  Launch launch = options_.conditions;
  launch.program = programs_[selected.program].first;
  launch.threads = selected.listed.info.threads;
  launch.on_progress = nullptr;
  return launch;
}

void SuiteRun::report_progress(std::string_view step, std::size_t total) {
  // From the first case's end, so that loading does not count as a case.
  const auto now = std::chrono::steady_clock::now();
  if (++steps_done_ == 1) first_step_done_ = now;
  std::string text = fmt::format("{}: {} of {} done", step, steps_done_, total);
  if (steps_done_ > 2) {
    const double each = std::chrono::duration<double>(now - first_step_done_).count() /
                        static_cast<double>(steps_done_ - 1);
    text += fmt::format(", about {:.0f} s left", each * static_cast<double>(total - steps_done_));
  }
  options_.conditions.report_progress(text);
}

void SuiteRun::count_together(const std::vector<std::size_t>& group, Result& result) {
  const SuiteProgram& program = *programs_[selected_[group[0]].program].second;
  const Scratch scratch;
  Launch launch = launch_for(selected_[group[0]]);
  if (program.needs_preload()) launch.preload = write_preload_library(scratch);
  CallgrindOptions options = options_.counting;
  const auto repeats = static_cast<std::size_t>(options.repeats);
  std::vector<Order> orders;
  for (const std::size_t index : group) {
    options.number = options_.number.value_or(selected_[index].listed.number);
    orders.insert(orders.end(), repeats,
                  program.order(selected_[index].listed, order_for(options)));
  }

  std::map<std::size_t, std::vector<Repeat>> counted;
  const auto on_counted = [&](std::size_t order, const std::function<Repeat()>& read) {
    const std::size_t index = group[order / repeats];
    attempt(result.benchmarks[index], [&] {
      counted[index].push_back(read());
      if (counted[index].size() == repeats) {
        result.benchmarks[index].add(conclude(std::move(counted.extract(index).mapped()), options));
      }
    });
    report_progress("counting", selected_.size() * repeats);
  };
  const Valgrind valgrind(launch.valgrind);
  const ManyCases work{launch, valgrind, options, orders, options_.jobs, on_counted};
  Benchmark loading;
  attempt(loading, [&] {
    if (!options_.fork || !work.count_forked()) work.count_in_new_processes();
  });
  for (const std::size_t index : group) {
    if (!result.benchmarks[index].counts) {
      drop_figures(result.benchmarks[index], Status::failed, loading.reason);
    }
  }
}

void SuiteRun::count_all(Result& result) {
  // Libraries read their thread count while they load, so each count needs a load of its own.
  std::map<std::pair<std::size_t, int>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < selected_.size(); ++i) {
    groups[{selected_[i].program, selected_[i].listed.info.threads}].push_back(i);
  }
  options_.conditions.report_progress("loading under Callgrind");
  for (const auto& [key, group] : groups) count_together(group, result);
}

void SuiteRun::time_all(Result& result) {
  const Sampling sampling = Sampling::blocked(options_.timing);
  steps_done_ = 0;
  options_.conditions.report_progress("timing");
  for (std::size_t i = 0; i < selected_.size(); ++i) {
    Benchmark& benchmark = result.benchmarks[i];
    if (benchmark.status == Status::ok) {
      attempt(benchmark, [&] {
        benchmark.add(programs_[selected_[i].program].second->time(launch_for(selected_[i]),
                                                                   selected_[i].listed, sampling));
      });
    }
    report_progress("timing", selected_.size());
  }
}

Result SuiteRun::measure() {
  require_range("the number of jobs", options_.jobs, 1, 4096);
  options_.counting.number = options_.number.value_or(1);
  if (options_.counts) check_can_count(options_.conditions, options_.counting);
  if (options_.times) Sampling::blocked(options_.timing);
  if (!options_.counting.keep_profile.empty() && selected_.size() > 1) {
    throw UsageError("--keep-profile saves one case's profile. Select one with --filter.");
  }

  Result result{.shard = options_.shard};
  for (const Selected& selected : selected_) result.benchmarks.push_back({selected.listed.info});
  try {
    if (options_.counts) count_all(result);
    if (options_.times) time_all(result);
  } catch (const Interrupted&) {
    result.warnings.emplace_back("The run was interrupted, so this result is incomplete.");
    for (Benchmark& benchmark : result.benchmarks) {
      if (!benchmark.counts && !benchmark.time) {
        drop_figures(benchmark, Status::failed,
                     "the run was interrupted before this case was measured");
      }
    }
  }
  return result;
}

}  // namespace tallygrind::detail
