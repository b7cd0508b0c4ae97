#include "stats/causes/inference.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stats/causes/excerpt.hpp"
#include "stats/profile/rewrite.hpp"

namespace tallygrind::detail {
namespace {

/// Less of a change than this share is not followed.
constexpr double least_share = 0.1;

Change judged_change(const BenchmarkDiff& diff) {
  return diff.events.empty() ? Change() : diff.events[0].judged();
}

/// Shares out the change of each function of one benchmark.
class Pricer {
 public:
  Pricer(const Sources& sources, const Trail& trail, const Landings& landings)
      : sources_(sources), trail_(trail), landings_(landings) {}

  /// By edit and line.
  using Prices = std::map<std::pair<std::uint32_t, std::uint32_t>, double>;

  Prices run(double least) && {
    for (const auto& [head, function] : landings_.functions) {
      Landings::Amounts whole{};
      for (const auto& [line, cost] : function.lines) {
        whole = {whole[0] + cost[0], whole[1] + cost[1]};
      }
      for (const auto& [edit, cost] : function.removed) whole[0] += cost;
      const double net = whole[1] - whole[0];
      if (std::abs(net) < least) continue;
      if (!head) {
        price_one_by_one(function);
        continue;
      }
      // What it costs for being called more or less often is its callers' doing.
      const auto [old_calls, new_calls] = function.calls;
      double by_calls = 0;
      if (!function.is_inlined && old_calls != new_calls) {
        by_calls = old_calls == 0 || new_calls == 0 ? net : whole[0] * (new_calls / old_calls - 1);
      }
      if (by_calls * net < 0) by_calls = 0;
      if (std::abs(by_calls) > (1 - least_share) * std::abs(net)) by_calls = net;
      if (by_calls != 0 && !share(by_calls, callers_of(function, by_calls))) by_calls = 0;
      if (by_calls != net) price_body(function, net - by_calls);
    }
    return std::move(prices_);
  }

 private:
  using Weighted = std::vector<std::pair<Suspect, double>>;

  /// False if there is nobody to share it.
  bool share(double amount, const Weighted& suspects) {
    double weights = 0;
    for (const auto& [suspect, weight] : suspects) weights += weight;
    for (const auto& [suspect, weight] : suspects) {
      prices_[{suspect.edit, suspect.line}] += amount * weight / weights;
    }
    return !suspects.empty();
  }

  /// The edits behind the lines that have moved most in the direction of `amount`.
  template <typename Follow>
  static Weighted behind(const std::map<Patch::Line, Landings::Amounts>& lines, double amount,
                         Follow follow) {
    const auto rise = [&](const auto& line) {
      return std::copysign(1.0, amount) * (line.second[1] - line.second[0]);
    };
    Weighted suspects;
    if (lines.empty()) return suspects;
    const double most = rise(*std::ranges::max_element(lines, {}, rise));
    for (const auto& line : lines) {
      if (most <= 0 || rise(line) < most / 4) continue;
      if (const std::optional<Suspect> suspect = follow(line.first)) {
        suspects.emplace_back(*suspect, rise(line));
      }
    }
    return suspects;
  }

  Weighted callers_of(const Landings::Function& function, double amount) const {
    return behind(function.callers, amount,
                  [&](Patch::Line line) { return trail_.from_call(line, landings_); });
  }

  std::optional<std::uint32_t> edit_at(Patch::Line line) const {
    const Outline& outline = sources_.outline(line.file);
    if (!sources_.is_changed(line.file) || line.line >= outline.lines.size()) return std::nullopt;
    return is_bare(outline.tokens[line.line]) ? std::nullopt : sources_.patch.edit_at(1, line);
  }

  Suspect at_start_of(std::uint32_t edit) const {
    return {edit, sources_.patch.edits()[edit].lines[1].first};
  }

  void price_one_by_one(const Landings::Function& rest) {
    for (const auto& [edit, cost] : rest.removed) share(-cost, {{at_start_of(edit), 1}});
    for (const auto& [line, cost] : rest.lines) {
      if (cost[0] == cost[1]) continue;
      if (const auto suspect = trail_.from_cost(line, landings_)) {
        share(cost[1] - cost[0], {{*suspect, 1}});
      }
    }
  }

  void price_body(const Landings::Function& function, double amount) {
    struct Edited {
      Suspect suspect;
      Landings::Amounts cost{};
      double most = 0;
    };
    std::map<std::uint32_t, Edited> edits;
    std::map<Patch::Line, Landings::Amounts> others;
    Landings::Amounts of_others{};
    for (const auto& [edit, cost] : function.removed) {
      edits.emplace(edit, Edited{at_start_of(edit), {cost, 0}});
    }
    for (const auto& [line, cost] : function.lines) {
      const std::optional<std::uint32_t> edit = edit_at(line);
      Landings::Amounts& sum =
          edit ? edits.try_emplace(*edit, Edited{{*edit, line.line}}).first->second.cost
               : of_others;
      sum = {sum[0] + cost[0], sum[1] + cost[1]};
      if (!edit) {
        others.emplace(line, cost);
      } else if (Edited& edited = edits.at(*edit); cost[1] > edited.most) {
        edited.most = cost[1];
        edited.suspect.line = line.line;
      }
    }
    // An edited line that has grown as the others have may only be running more often.
    const double sign = std::copysign(1.0, amount);
    const double growth = of_others[0] > 0 ? of_others[1] / of_others[0] - 1 : 0;
    Weighted direct;
    double own = 0;
    for (const auto& [edit, edited] : edits) {
      const double excess =
          sign * (edited.cost[1] - edited.cost[0]) - std::max(sign * growth, 0.0) * edited.cost[0];
      if (excess < least_share * std::abs(amount)) continue;
      direct.emplace_back(edited.suspect, excess);
      own += excess;
    }
    const double rest = own > 0.5 * std::abs(amount) ? 0 : amount - sign * own;
    const auto follow = [&](Patch::Line line) { return trail_.from_cost(line, landings_); };
    const bool is_shared =
        rest != 0 && (share(rest, behind(others, rest, follow)) ||
                      (direct.empty() && share(rest, behind(function.lines, rest, follow))));
    share(is_shared ? amount - rest : amount, direct);
  }

  const Sources& sources_;
  const Trail& trail_;
  const Landings& landings_;
  Prices prices_;
};

/// The largest share that it has of any benchmark's old count.
double weight_of(const Priced& cause, const Comparison& comparison) {
  double most = 0;
  for (std::size_t i = 0; i < cause.prices.size(); ++i) {
    most = std::max(most, std::abs(cause.prices[i]) /
                              std::max(judged_change(comparison.benchmarks[i]).before, 1.0));
  }
  return most;
}

void keep_what_matters(std::vector<Priced>& causes, const Comparison& comparison) {
  for (Priced& cause : causes) {
    for (std::size_t i = 0; i < cause.prices.size(); ++i) {
      if (!matters_to(comparison.benchmarks[i], cause.prices[i])) cause.prices[i] = 0;
    }
  }
  std::erase_if(causes, [&](const Priced& cause) { return weight_of(cause, comparison) == 0; });
  std::ranges::stable_sort(causes, {},
                           [&](const Priced& cause) { return -weight_of(cause, comparison); });
}

}  // namespace

bool has_moved_count(const BenchmarkDiff& diff) {
  const Change change = judged_change(diff);
  const bool is_clear = diff.verdict == Verdict::regressed || diff.verdict == Verdict::improved;
  return is_clear && change.delta != 0 && diff.events[0].event == instructions_event &&
         (!diff.passed() || std::abs(change.delta) >= 0.001 * change.before);
}

bool matters_to(const BenchmarkDiff& diff, double amount) {
  return has_moved_count(diff) && std::abs(amount) > 0.05 * std::abs(judged_change(diff).delta);
}

MovedSides sides_that_moved(const Comparison& comparison, const std::vector<Pair>& pairs) {
  MovedSides moved(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (has_moved_count(comparison.benchmarks.at(i))) {
      moved[i] = explaining(pairs[i].sides(), instructions_event);
    }
  }
  return moved;
}

std::vector<Priced> infer_causes(const Comparison& comparison, const MovedSides& moved,
                                 Sources& sources) {
  if (sources.patch.edits().empty()) return {};
  const Trail trail(sources);
  std::vector<Priced> causes;
  std::vector<std::size_t> cause_of(sources.patch.edits().size());
  for (Bundle& bundle : bundles_of(sources.patch)) {
    for (const std::uint32_t edit : bundle) cause_of[edit] = causes.size();
    causes.push_back({.edits = std::move(bundle), .prices = std::vector<double>(moved.size())});
  }
  Pricer::Prices weights;
  for (std::size_t i = 0; i < moved.size(); ++i) {
    const BenchmarkDiff& diff = comparison.benchmarks.at(i);
    const std::optional<Sides>& explaining = moved[i];
    if (!explaining) continue;
    const Sides& sides = *explaining;
    const Landings landings(
        sides, sources, diff.noise,
        diff.events[0].layout_delta == 0 ? Layout() : Layout(sides, diff.noise));
    const Change change = judged_change(diff);
    double explained = 0;
    for (const auto& [place, price] :
         Pricer(sources, trail, landings).run(std::abs(change.delta) / 1000)) {
      causes[cause_of[place.first]].prices[i] += price;
      weights[place] += price / change.delta;
      explained += price;
    }
    // The rest is then the error of sharing out.
    const double scale = matters_to(diff, change.delta - explained) ? 1 : change.delta / explained;
    for (Priced& cause : causes) {
      const double price = cause.prices[i] * scale;
      cause.prices[i] = std::abs(price - change.delta) < 0.5 ? change.delta : std::round(price);
    }
  }
  for (Priced& cause : causes) {
    cause.shown = {cause.edits[0], sources.patch.edits()[cause.edits[0]].lines[1].first};
    double most = 0;
    for (const auto& [place, weight] : weights) {
      if (&causes[cause_of[place.first]] != &cause || std::abs(weight) <= most) continue;
      most = std::abs(weight);
      cause.shown = {place.first, place.second};
    }
  }
  keep_what_matters(causes, comparison);
  return causes;
}

void state_causes(Comparison& comparison, std::vector<Priced> causes, const Patch& patch) {
  keep_what_matters(causes, comparison);
  std::vector<bool> is_cause(patch.edits().size());
  for (const Priced& priced : causes) {
    Cause& cause = comparison.causes.emplace_back(
        Cause{.edit = excerpt_of(patch, priced.shown.edit, priced.shown.line),
              .proven = priced.is_proven});
    for (const std::uint32_t edit : priced.edits) {
      is_cause[edit] = true;
      if (edit != priced.shown.edit) cause.together_with.push_back(excerpt_of(patch, edit));
    }
    for (std::size_t i = 0; i < priced.prices.size(); ++i) {
      if (priced.prices[i] != 0) {
        cause.benchmarks.push_back({comparison.benchmarks[i].name, priced.prices[i]});
      }
    }
  }
  constexpr std::size_t most_others = 100;
  for (std::uint32_t edit = 0; edit < is_cause.size() && !causes.empty(); ++edit) {
    const Patch::File& file = patch.files()[patch.edits()[edit].file];
    if (!is_cause[edit] && is_code(file.paths[1]) && comparison.other_edits.size() < most_others) {
      comparison.other_edits.push_back(excerpt_of(patch, edit));
    }
  }
  for (std::size_t i = 0; i < comparison.benchmarks.size(); ++i) {
    BenchmarkDiff& diff = comparison.benchmarks[i];
    double rest = judged_change(diff).delta;
    for (const Priced& cause : causes) rest -= cause.prices[i];
    diff.unexplained = matters_to(diff, rest) ? rest : 0;
  }
}

}  // namespace tallygrind::detail
