#include "collector/runner/conclusion.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/counts/advice.hpp"
#include "stats/counts/repeats.hpp"
#include "stats/io/files.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

std::optional<std::string> failure_of(const std::vector<Repeat>& repeats, int expected) {
  std::vector<std::int64_t> numbers;
  for (const Repeat& repeat : repeats) {
    if (repeat.failure) return repeat.failure;
    numbers.push_back(repeat.stats.number);
  }
  numbers.resize(static_cast<std::size_t>(expected));
  const auto [fewest, most] = std::ranges::minmax(numbers);
  if (fewest == most) return std::nullopt;
  return fmt::format(
      "it ran {} in one repeat and {} in another. Give it a fixed number of iterations.",
      count_of(fewest, "time"), count_of(most, "time"));
}

/// As when a command fills a cache: the later runs agree with each other, and do much less.
bool has_left_less_to_do(const std::vector<CallgrindStats>& counts) {
  if (counts.size() != 3) return false;
  const Cost saved = counts[0].denoised() - counts[1].denoised();
  return saved > counts[0].denoised() / 3 &&
         std::abs(counts[2].denoised() - counts[1].denoised()) <= saved / 1000;
}

/// Of runs that nobody `asked` for, the first is the count and the others only check it.
CallgrindStats combined(std::vector<Repeat> repeats, bool asked, std::string& raw_profile) {
  std::vector<CallgrindStats> counts;
  counts.reserve(repeats.size());
  for (Repeat& repeat : repeats) counts.push_back(std::move(repeat.stats));
  if (!asked && has_left_less_to_do(counts)) {
    counts[0].info.warn(WarningCode::other,
                        fmt::format("It was run again to see whether its count repeats. That is "
                                    "not known, since the first run seems to "
                                    "have left less to do for the others, which took {} "
                                    "instructions. --repeats 1 prevents them.",
                                    grouped(counts[1].denoised())));
    counts.resize(1);
  }
  const std::size_t kept = asked ? median_repeat(counts) : 0;
  raw_profile += repeats[kept].raw_profile;
  CallgrindStats stats = combine_repeats(std::move(counts), kept);
  add_advice(stats);
  return stats;
}

}  // namespace

bool depends_on_chance(const std::vector<Repeat>& repeats) {
  return std::ranges::any_of(repeats,
                             [](const Repeat& repeat) { return bool(repeat.stats.chance); });
}

bool forgive_recount(std::vector<Benchmark>& benchmarks, const std::string& reason) {
  for (Benchmark& benchmark : benchmarks) {
    if (!benchmark.counts || !benchmark.counts->chance) continue;
    benchmark.info.warn(WarningCode::other,
                        fmt::format("It {}, so it was run again to see whether its count repeats. "
                                    "That is not known, since the run failed: {}",
                                    chance_text(benchmark.counts->chance), reason));
  }
  return true;
}

std::vector<Benchmark> conclude(const Info& known, std::vector<Repeat> repeats, int runs,
                                const CallgrindOptions& options) {
  std::vector<Benchmark> benchmarks;
  std::map<std::string, std::vector<Repeat>> by_name;
  for (Repeat& repeat : repeats) {
    const std::string name = repeat.name.value_or(known.name);
    std::vector<Repeat>& alike = by_name[name];
    if (alike.empty()) {
      Info& info = benchmarks.emplace_back(Benchmark{known}).info;
      info.name = name;
      info.named = known.named || repeat.name;
    } else if (alike[0].name != repeat.name) {
      throw Error(
          fmt::format("\"{}\" names both a region and the command. Name the command otherwise.",
                      name),
          {"name"});
    }
    alike.push_back(std::move(repeat));
  }
  std::string raw_profile;
  for (Benchmark& benchmark : benchmarks) {
    std::vector<Repeat>& alike = by_name[benchmark.info.name];
    if (const std::optional<std::string> failure = failure_of(alike, runs)) {
      benchmark.status = Status::failed;
      benchmark.reason = *failure;
    } else {
      benchmark.add(combined(std::move(alike), runs == options.repeats, raw_profile));
    }
  }
  if (!options.keep_profile.empty()) replace_file(options.keep_profile, raw_profile);
  return benchmarks;
}

}  // namespace tallygrind::detail
