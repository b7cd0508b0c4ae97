#include "stats/counts/repeats.hpp"

#include <algorithm>
#include <map>

#include "stats/counts/noise.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::vector<CallgrindStats::Variation> find_varying(const std::vector<CallgrindStats>& repeats) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Cost>> costs;
  for (std::size_t i = 0; i < repeats.size(); ++i) {
    const Profile& profile = repeats[i].profile;
    for (const Profile::Function& function : profile.functions) {
      costs.try_emplace({function.name, profile.objects[function.object]}, repeats.size())
          .first->second[i] = function.self[0];
    }
  }
  // A repeat may itself stand for several, when results are merged.
  for (const CallgrindStats& repeat : repeats) {
    for (const CallgrindStats::Variation& function : repeat.varying) {
      std::vector<Cost>& seen = costs[{function.name, function.object}];
      seen.insert(seen.end(), {function.lowest, function.highest});
    }
  }
  std::vector<CallgrindStats::Variation> varying;
  for (const auto& [function, seen] : costs) {
    const auto [lowest, highest] = std::ranges::minmax(seen);
    if (lowest != highest) {
      varying.push_back(
          {std::string(function.first), std::string(function.second), lowest, highest});
    }
  }
  std::ranges::stable_sort(varying, {},
                           [](const auto& function) { return function.lowest - function.highest; });
  return varying;
}

std::string instability_warning(const CallgrindStats& stats) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> names;
  for (const CallgrindStats::Variation& function : stats.varying) {
    if (is_noise(function.name, function.object, stats.noise)) continue;
    if (names.size() == most_named) {
      names.emplace_back("more");
      break;
    }
    names.push_back(fmt::format("{} ({} to {})", short_name(function.name, 60),
                                grouped(function.lowest), grouped(function.highest)));
  }
  if (stats.chance) {
    return fmt::format("Unstable: it {}, and its {} counts disagree in {}. {}",
                       chance_text(stats.chance), stats.repeats.size(), join(names, ", "),
                       remedy_for(stats.chance));
  }
  return fmt::format(
      "Unstable: the {} repeats disagree in {}. Look for use of the clock, random seeds, process "
      "ids or racing threads, or a rebuild between them, or pass --noise.",
      stats.repeats.size(), join(names, ", "));
}

}  // namespace

CallgrindStats::Chance either(CallgrindStats::Chance first, CallgrindStats::Chance second) {
  return {first.reads_clock || second.reads_clock,
          first.draws_randomness || second.draws_randomness};
}

std::string chance_text(CallgrindStats::Chance chance) {
  std::vector<std::string> causes;
  if (chance.reads_clock) causes.emplace_back("keeps reading a clock");
  if (chance.draws_randomness) causes.emplace_back("draws real randomness");
  return join(causes, " and ");
}

std::string remedy_for(CallgrindStats::Chance chance) {
  std::vector<std::string> remedies;
  if (chance.reads_clock) remedies.emplace_back("a fixed amount of work");
  if (chance.draws_randomness) remedies.emplace_back("a fixed seed");
  return fmt::format("Give it {}.", join(remedies, " and "));
}

std::size_t median_repeat(const std::vector<CallgrindStats>& repeats) {
  std::vector<std::pair<Cost, std::size_t>> ranked;
  ranked.reserve(repeats.size());
  for (const CallgrindStats& repeat : repeats) {
    ranked.emplace_back(repeat.denoised(), ranked.size());
  }
  std::ranges::sort(ranked);
  return ranked.at((ranked.size() - 1) / 2).second;
}

CallgrindStats combine_repeats(std::vector<CallgrindStats> repeats,
                               std::optional<std::size_t> kept) {
  std::vector<CallgrindStats::Variation> varying = find_varying(repeats);
  std::vector<Cost> totals;
  for (const CallgrindStats& repeat : repeats) {
    if (repeat.repeats.empty()) totals.push_back(repeat.total());
    totals.insert(totals.end(), repeat.repeats.begin(), repeat.repeats.end());
  }
  std::swap(repeats[kept.value_or(median_repeat(repeats))], repeats.back());
  CallgrindStats stats = std::move(repeats.back());
  repeats.pop_back();
  stats.repeats = std::move(totals);
  stats.varying = std::move(varying);
  for (CallgrindStats& other : repeats) {
    stats.info.absorb(std::move(other.info));
    stats.complete = stats.complete && other.complete;
    stats.chance = either(stats.chance, other.chance);
  }
  if (!stats.stable()) stats.info.warn(WarningCode::unstable, instability_warning(stats));
  return stats;
}

}  // namespace tallygrind::detail
