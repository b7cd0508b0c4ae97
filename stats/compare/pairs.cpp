#include "stats/compare/pairs.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/compare/matching.hpp"
#include "stats/compare/refactorings.hpp"
#include "stats/compare/versions.hpp"
#include "stats/counts/advice.hpp"
#include "stats/counts/events.hpp"
#include "stats/counts/noise.hpp"
#include "stats/counts/scopes.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

namespace {

Pair make_pair_of(const Benchmark* before, const Benchmark* after) {
  Pair pair{before, after};
  if (!pair.is_counted()) return pair;
  if (std::optional<CallgrindStats> respelt = with_new_versions(pair.sides())) {
    pair.has_new_versions = true;
    pair.adjusted = std::make_shared<BothSides<CallgrindStats>>(
        BothSides<CallgrindStats>{std::move(*respelt), *after->counts});
  }
  pair.refactored = refactored_functions(pair.sides());
  if (!pair.refactored.empty()) {
    pair.adjusted = std::make_shared<BothSides<CallgrindStats>>(BothSides<CallgrindStats>{
        with_functions_renamed(*pair.sides()[0], pair.refactored), *after->counts});
  }
  if (before->info.context.contains(annotate_context_key) ||
      after->info.context.contains(annotate_context_key)) {
    pair.adjusted =
        std::make_shared<BothSides<CallgrindStats>>(with_shared_functions_merged(pair.sides()));
  }
  return pair;
}

/// A kernel's name has its template arguments. If just one instance went and one came, they are
/// one.
void pair_instances_of_kernels(std::vector<Pair>& pairs) {
  std::map<std::string, std::vector<Pair*>> by_template;
  for (Pair& pair : pairs) {
    const auto& counts = pair.latest().counts;
    if ((pair.before == nullptr || pair.after == nullptr) && counts &&
        counts->scope == Scope::device_code && contains(pair.name(), "<")) {
      by_template[pair.name().substr(0, pair.name().find('<'))].push_back(&pair);
    }
  }
  for (const auto& [name, lone] : by_template) {
    if (lone.size() != 2 || lone[0]->after == nullptr || lone[1]->before == nullptr) continue;
    *lone[0] = make_pair_of(std::exchange(lone[1]->before, nullptr), lone[0]->after);
  }
  std::erase_if(pairs,
                [](const Pair& pair) { return pair.before == nullptr && pair.after == nullptr; });
}

}  // namespace

Sides Pair::sides() const {
  if (adjusted) return {&adjusted->front(), &adjusted->back()};
  return {&*before->counts, &*after->counts};
}

bool Pair::is_measured() const {
  return before != nullptr && after != nullptr && before->status == Status::ok &&
         after->status == Status::ok;
}

std::vector<std::string> Pair::noise(const std::vector<std::string>& more) const {
  std::vector<std::string> patterns = more;
  for (const Benchmark* side : {before, after}) {
    if (side == nullptr || !side->counts) continue;
    for (const std::string& pattern : side->counts->noise) add_once(patterns, pattern);
  }
  return patterns;
}

std::vector<Pair> pair_up(const Result& before, const Result& after, const Renames& renamed) {
  if (before.benchmarks.size() == 1 && after.benchmarks.size() == 1 &&
      !(before.benchmarks[0].info.named && after.benchmarks[0].info.named)) {
    return {make_pair_of(before.benchmarks.data(), after.benchmarks.data())};
  }
  std::multimap<std::string, const Benchmark*> unpaired;
  for (const Benchmark& benchmark : before.benchmarks) {
    unpaired.emplace(new_name(benchmark.info.name, renamed), &benchmark);
  }
  std::vector<Pair> pairs;
  for (const Benchmark& benchmark : after.benchmarks) {
    const auto found = unpaired.lower_bound(benchmark.info.name);
    const bool has_partner = found != unpaired.end() && found->first == benchmark.info.name;
    pairs.push_back(make_pair_of(has_partner ? found->second : nullptr, &benchmark));
    if (has_partner) unpaired.erase(found);
  }
  for (const auto& [name, benchmark] : unpaired) pairs.push_back({benchmark, nullptr});
  pair_instances_of_kernels(pairs);
  return pairs;
}

void check_view(const std::vector<Pair>& pairs, const DiffOptions& options) {
  if (options.inclusive && options.by == Grouping::line) {
    throw UsageError("inclusive costs are not kept by line. Use self costs, or group by function.");
  }
  const auto counted = std::ranges::find_if(pairs, &Pair::is_counted);
  const auto has_event = [&](const Pair& pair) {
    return pair.is_counted() && pair.before->counts->profile.find_event(options.event) &&
           pair.after->counts->profile.find_event(options.event);
  };
  if (options.event.empty() || counted == pairs.end() || std::ranges::any_of(pairs, has_event)) {
    return;
  }
  require_event(counted->before->counts->profile, options.event);
  require_event(counted->after->counts->profile, options.event);
}

void warn_of_unused_noise(Comparison& comparison, const std::vector<Pair>& pairs,
                          const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    const auto matches = [&](const Benchmark* side) {
      return side != nullptr && side->counts && matches_any(pattern, side->counts->profile);
    };
    if (std::ranges::none_of(
            pairs, [&](const Pair& pair) { return matches(pair.after) || matches(pair.before); })) {
      add_once(comparison.warnings, unused_noise_warning(pattern));
    }
  }
}

bool is_stable(const CallgrindStats& stats, const std::vector<std::string>& noise) {
  return std::ranges::all_of(stats.varying, [&](const auto& function) {
    return is_noise(function.name, function.object, noise);
  });
}

std::string scope_mismatch(const Sides& sides) {
  // A profile may be of anything that ran once, or as often as its `number` was set to.
  const auto may_be = [](const CallgrindStats* profile, const CallgrindStats* other) {
    return profile->scope == Scope::foreign_profile &&
           (other->number == 1 || profile->number > 1) && other->scope != Scope::device_code;
  };
  if (sides[0]->scope == sides[1]->scope || may_be(sides[0], sides[1]) ||
      may_be(sides[1], sides[0])) {
    return {};
  }
  return fmt::format("The old side counts {}, and the new side {}. Count both the same way.",
                     words_for(sides[0]->scope).phrase, words_for(sides[1]->scope).phrase);
}

double spread_of(const Sides& sides, const std::vector<std::string>& noise) {
  double spread = 0;
  for (const CallgrindStats* side : sides) {
    for (const CallgrindStats::Variation& function : side->varying) {
      if (!is_noise(function.name, function.object, noise)) {
        spread += static_cast<double>(function.highest - function.lowest) /
                  static_cast<double>(side->number);
      }
    }
  }
  return spread;
}

double doubt_of(const Sides& sides, const std::vector<std::string>& noise) {
  return spread_of(sides, noise) * (sides[0]->chance || sides[1]->chance ? 5 : 1);
}

Summary summarise(const Benchmark& benchmark) {
  Summary summary{.time = benchmark.time};
  if (!benchmark.counts) return summary;
  for (const std::string& event : benchmark.counts->profile.events) {
    summary.events.emplace_back(event, benchmark.counts->per_iteration(event));
    summary.descriptions.push_back(benchmark.counts->describe(event));
  }
  summary.scope = benchmark.counts->scope;
  return summary;
}

}  // namespace tallygrind::detail
