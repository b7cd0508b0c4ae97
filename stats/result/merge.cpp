#include <algorithm>
#include <tallygrind/error.hpp>
#include <tallygrind/result.hpp>

#include "stats/counts/repeats.hpp"
#include "stats/result/conditions.hpp"
#include "stats/result/shards.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

[[noreturn]] void refuse(const Benchmark& benchmark, std::string_view problem) {
  throw Error(
      fmt::format("the runs of \"{}\" cannot be merged: {}.", benchmark.info.name, problem));
}

/// Lesser differences become warnings of `first`.
void require_same_workload(Benchmark& first, const Benchmark& second) {
  if (first.info.stmt != second.info.stmt || first.info.setup != second.info.setup) {
    refuse(first, "they are of different code. Give each its own name");
  }
  for (const Comparison::Condition& condition : differing_conditions(first, second)) {
    const std::string difference = fmt::format("differ in {} ({} against {})", label_of(condition),
                                               condition.before, condition.after);
    if (prevents_merging(condition)) {
      refuse(first, fmt::format("they {}. To keep both, give each its own name", difference));
    }
    first.info.warn(WarningCode::runs_differ, fmt::format("The merged runs {}.", difference));
  }
  for (const CodeFile& file : second.info.code_files) {
    const auto twin = std::ranges::find(first.info.code_files, file.name, &CodeFile::name);
    if (twin == first.info.code_files.end() || twin->build_id == file.build_id) continue;
    first.info.warn(WarningCode::runs_differ,
                    fmt::format("The merged runs are of different builds of {}.", file.name));
  }
  if (first.counts && second.counts &&
      (first.counts->number != second.counts->number ||
       first.counts->scope != second.counts->scope ||
       first.counts->profile.events != second.counts->profile.events)) {
    refuse(first, "they were counted with different iterations, scopes or events");
  }
  if (!first.time || !second.time) return;
  for (const Measurement::Process& process : second.time->processes) {
    // Evidence counted twice would make any difference look significant.
    if (process.samples_ns.size() > 1 && std::ranges::count(first.time->processes, process) != 0) {
      refuse(first, "the same run is there twice");
    }
  }
}

/// One failure spoils the whole; a skip gives way to figures.
Benchmark merge_runs(std::vector<Benchmark> runs) {
  if (const auto failed = std::ranges::find(runs, Status::failed, &Benchmark::status);
      failed != runs.end()) {
    return std::move(*failed);
  }
  if (runs.size() == 1 || std::ranges::count(runs, Status::ok, &Benchmark::status) == 0) {
    return std::move(runs[0]);
  }
  std::erase_if(runs, [](const Benchmark& run) { return run.status != Status::ok; });
  for (std::size_t i = 1; i < runs.size(); ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      require_same_workload(runs[earlier], runs[i]);
    }
  }
  Benchmark merged{runs[0].info};
  std::vector<CallgrindStats> counts;
  for (Benchmark& run : runs) {
    if (run.counts) {
      run.counts->info = run.info;
      counts.push_back(std::move(*run.counts));
    }
    if (run.time) merged.add(Measurement{run.info, std::move(run.time->processes)});
  }
  if (!counts.empty()) merged.add(combine_repeats(std::move(counts)));
  return merged;
}

}  // namespace
}  // namespace tallygrind::detail

namespace tallygrind {

Result merge(std::vector<Result> results) {
  detail::join_shards(results);
  Result merged;
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Benchmark>> runs;
  for (Result& result : results) {
    for (const std::string& warning : result.warnings) detail::add_once(merged.warnings, warning);
    merged.warning_codes.merge(result.warning_codes);
    for (Benchmark& benchmark : result.benchmarks) {
      const auto [place, is_new] = places.emplace(benchmark.info.name, runs.size());
      if (is_new) runs.emplace_back();
      runs[place->second].push_back(std::move(benchmark));
    }
  }
  for (std::vector<Benchmark>& of_one : runs) {
    merged.benchmarks.push_back(detail::merge_runs(std::move(of_one)));
  }
  return merged;
}

}  // namespace tallygrind
