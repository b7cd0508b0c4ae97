#include "collector/engine/repeat.hpp"

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "collector/child/child.hpp"
#include "collector/cycles/events.hpp"
#include "collector/system/machine.hpp"
#include "stats/counts/noise.hpp"
#include "stats/counts/requests.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/conditions.hpp"
#include "stats/result/load.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

bool is_loop(std::string_view name) {
  if (!contains(name, "tallygrind")) return false;
  const std::string bare = bare_name(standard_name(name));
  static constexpr std::array own{"tallygrind_begin",    "tallygrind_end",
                                  "tallygrind_pause",    "tallygrind_resume",
                                  "tallygrind_baseline", "tallygrind_statement"};
  return bare.starts_with("tallygrind::measuring::") || std::ranges::count(own, bare) != 0;
}

/// Gives the loop one name in the baseline and in the statement, so that one cancels the other.
Profile with_loop_folded(Profile profile) {
  std::string program;
  for (const Profile::Function& function : profile.functions) {
    if (is_loop(function.name) && function.object != 0 && function.self[0] != 0) {
      program = profile.objects[function.object];
    }
  }
  for (std::string& file : profile.files) {
    if (file.ends_with('>')) file = normal_path(file);
  }
  return renamed(
      profile, [&](const Profile::Function& /*function*/, std::string& name, std::string& object) {
        if (!is_loop(name)) return;
        name = loop_function;
        object = program;
      });
}

/// Whether a child process ended while the statement ran, or was still there after it.
bool had_children_meanwhile(const ChildStatus& status) {
  std::vector<std::string> states;
  for (const auto& [key, value] : status.records()) {
    if (key == protocol::children_key) states.push_back(value);
  }
  return states.size() > 1 &&
         (states.back() == protocol::children_alive || states.back() != states[states.size() - 2]);
}

void warn_of_children(CallgrindStats& stats, const Ended& ended) {
  // A child that has only just been forked may not have left a trace of its own.
  const bool is_one_alive = ended.status.last(protocol::children_key) == protocol::children_alive &&
                            ended.status.all(protocol::own_child_key).empty();
  const std::size_t started = std::max<std::size_t>(ended.children, is_one_alive ? 1 : 0);
  if (started == 0) return;
  std::string through;
  for (const char* starter : {"fork", "vfork", "posix_spawn", "posix_spawnp", "popen", "system"}) {
    const auto is_starter = [&](const Profile::Function& function) {
      return standard_name(function.name) == starter;
    };
    if (std::ranges::any_of(stats.profile.functions, is_starter)) {
      through = fmt::format(" through {}()", starter);
    }
  }
  const std::string children =
      count_of(static_cast<std::int64_t>(started), "child process", "child processes");
  stats.complete = through.empty() && !had_children_meanwhile(ended.status);
  if (stats.complete) {
    stats.info.warn(
        WarningCode::child_processes,
        fmt::format("Left out of the count: {}, which did not run while the statement did.",
                    children));
    return;
  }
  stats.info.warn(WarningCode::incomplete,
                  fmt::format("Left out of the count: {} started{}, setup and warm-up included. "
                              "Only this process and its "
                              "threads are counted; `tallygrind exec` counts children too.",
                              children, through));
}

}  // namespace

Repeat as_repeat(const Ended& ended, Recorded recorded) {
  ProfileFile& file = recorded.file;
  Info info = ended.status.info();
  info.context["valgrind"] = valgrind_version(file.creator);
  info.context["engine"] =
      ended.job.recording.engine == CountingEngine::tally ? "tally" : "callgrind";
  std::vector<std::string> unpinned{"libc", "CPU features", "CPU count"};
  append(unpinned, ended.status.all(protocol::unpinned_key));
  info.context["unpinned"] = join(unpinned, ", ");
  info.absorb({.code_files = code_files_among(file.object_paths, ended.job)});
  if (!ended.status.all(protocol::busy_threads_key).empty()) {
    info.warn(
        WarningCode::busy_threads,
        "Other threads never came to rest, or were in a timed sleep, so how much of their work was "
        "counted depends on scheduling. Make idle threads block rather than spin or poll, and "
        "check with --repeats.");
  }
  if (const std::string& refused = ended.diagnosis.refused_calls; !refused.empty()) {
    info.warn(WarningCode::refused_system_call, refused);
  }
  if (ended.job.recording.cycles) info.context["cycle_model"] = cycles::revision;
  std::vector<std::string> noise = ended.job.reading.noise;
  if (cost_of_lookups(file.profile) != 0) noise.emplace_back(judged_lookups);
  return {{.info = std::move(info),
           .profile = std::move(file.profile),
           .noise = std::move(noise),
           .scope = Scope::loop,
           .routines = std::move(recorded.routines),
           .chance = recorded.chance},
          std::move(recorded.raw_profile)};
}

void warn_of_first_call(Info& info, const CallgrindStats& stats, double excess) {
  constexpr double least = 10'000;
  if (excess < least || excess < 100 * stats.per_iteration()) return;
  info.warn(
      WarningCode::costly_first_call,
      "The first call only warms up, and cost over 100 times as much as those that were "
      "counted. If that is the work that you mean to measure, as when it drains a queue or "
      "imports a module, make each call do it anew, or count one call with -n 1 --warm-up 0.");
}

void note_stack_limit(Info& info) {
  const std::optional<std::size_t> bytes = stack_limit();
  info.context["stack_limit"] = bytes ? fmt::format("{} KiB", *bytes >> 10U) : "unlimited";
}

void keep_peak_whole(CallgrindStats& stats) {
  for (const auto& [profile, factor] :
       {std::pair(&stats.profile, stats.number), {&stats.baseline_profile, 0}}) {
    const std::optional<std::size_t> peak = profile->find_event(peak_bytes_event);
    if (!peak) continue;
    for_all_costs(*profile, [&, times = factor](Costs& costs) {
      if (costs[*peak] != 0) costs.set(*peak, checked_product(costs[*peak], times));
    });
  }
}

Repeat read_statement(const Ended& ended) {
  require_finished(ended.job, ended.outcome, ended.status, ended.diagnosis);
  Repeat repeat = as_repeat(ended, ended.profiles.region(protocol::statement_label));
  warn_of_children(repeat.stats, ended);
  if (uses_cuda(ended.job.program)) repeat.stats.info.context[method_key] = "2";
  if (std::ranges::count(ended.status.all(protocol::unpinned_key), protocol::unpinned_threads) !=
      0) {
    note_stack_limit(repeat.stats.info);
  }
  return repeat;
}

Repeat read_loops(const Ended& ended) {
  Repeat repeat = read_statement(ended);
  CallgrindStats& stats = repeat.stats;
  stats.number = parse_integer(ended.status.last(protocol::number_key))
                     .value_or(static_cast<std::int64_t>(ended.job.plan.number));
  stats.profile = with_loop_folded(std::move(stats.profile));
  Recorded baseline = ended.profiles.region(protocol::baseline_label);
  stats.baseline_profile = with_loop_folded(std::move(baseline.file.profile));
  if (stats.routines && baseline.routines) subtract_requests(*stats.routines, *baseline.routines);
  if (stats.total() < stats.number) {
    throw Error(
        "the count is less than the loop alone costs. The measured code must not stop, "
        "toggle or zero Callgrind itself.");
  }
  const std::optional<Cost> warm_up = ended.profiles.warm_up_cost(protocol::statement_label);
  const std::optional<Cost> empty = ended.profiles.warm_up_cost(protocol::baseline_label);
  if (warm_up && empty) {
    const auto calls = parse_integer(ended.status.last(protocol::warm_up_key))
                           .value_or(static_cast<std::int64_t>(ended.job.plan.warm_up));
    if (calls != 0) {
      warn_of_first_call(stats.info, stats,
                         static_cast<double>(*warm_up - *empty) -
                             static_cast<double>(calls) * stats.per_iteration());
    }
  }
  return repeat;
}

}  // namespace tallygrind::detail
