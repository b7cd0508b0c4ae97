#include "stats/result/baseline.hpp"

#include <algorithm>

#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/conditions.hpp"
#include "stats/result/json.hpp"

namespace tallygrind::detail {
namespace {

/// Noise keeps its exact name if a pattern needs that, so that it is still noise when read back.
Profile portable_profile(const Profile& profile, const std::vector<std::string>& noise) {
  return renamed(
      profile, [&](const Profile::Function& /*function*/, std::string& name, std::string& object) {
        const std::string portable_name = standard_name(name);
        const std::string portable_object = standard_object(object);
        if (is_noise(name, object, noise) != is_noise(portable_name, portable_object, noise)) {
          return;
        }
        name = portable_name;
        object = portable_object;
      });
}

CallgrindStats compact(const CallgrindStats& counts) {
  CallgrindStats kept{.number = counts.number,
                      .profile = portable_profile(counts.profile, counts.noise),
                      .baseline_profile = portable_profile(counts.baseline_profile, counts.noise),
                      .noise = counts.noise,
                      .scope = counts.scope,
                      .complete = counts.complete,
                      .own_events = counts.own_events,
                      .routines = counts.routines};
  if (kept.routines) {
    // It changes with most edits, and the same figures should give the same file.
    for (CallgrindStats::Routine& routine : *kept.routines) routine.placement.reset();
  }
  if (!counts.stable()) {
    kept.varying = counts.varying;
    kept.chance = counts.chance;
  }
  if (const auto& frames = counts.python_frames.counts) {
    kept.python_frames = {std::make_shared<CallgrindStats>(compact(*frames))};
  }
  return kept;
}

Benchmark compact(const Benchmark& benchmark, bool keeps_time) {
  const Info& info = benchmark.info;
  Benchmark kept{{.name = info.name,
                  .named = info.named,
                  .threads = info.threads,
                  .context = portable_context(info.context, keeps_time)},
                 benchmark.status,
                 benchmark.reason};
  for (const CodeFile& file : info.code_files) {
    if (file.compiler.empty()) continue;
    kept.info.code_files.push_back({.name = standard_object(file.name), .compiler = file.compiler});
  }
  if (benchmark.counts) kept.counts = compact(*benchmark.counts);
  if (keeps_time) {
    kept.time.emplace();
    const std::vector<double> medians = benchmark.time->process_medians_ns();
    const std::vector<double> wall_medians = benchmark.time->wall().process_medians_ns();
    for (std::size_t i = 0; i < medians.size(); ++i) {
      kept.time->processes.push_back({benchmark.time->processes[i].number_per_run, {medians[i]}});
      if (benchmark.time->is_gpu_time()) kept.time->processes.back().wall_ns = {wall_medians[i]};
    }
  }
  return kept;
}

}  // namespace

std::string to_baseline(const Result& result,
                        const std::function<bool(const Benchmark&)>& keeps_time) {
  Result baseline;
  for (const Benchmark& benchmark : result.benchmarks) {
    baseline.benchmarks.push_back(compact(
        benchmark, benchmark.time && (!benchmark.counts || (keeps_time && keeps_time(benchmark)))));
  }
  std::ranges::stable_sort(
      baseline.benchmarks, {},
      [](const Benchmark& benchmark) -> const std::string& { return benchmark.info.name; });
  return to_json(baseline, JsonForm::compact);
}

}  // namespace tallygrind::detail
