#include "stats/compare/blame.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stats/compare/call_graph.hpp"
#include "stats/compare/suspects.hpp"
#include "stats/profile/components.hpp"

namespace tallygrind::detail {
namespace {

using Amounts = BothSides<double>;
using Call = CallGraph::Call;
using Edits = Suspects::Edits;
using Indexes = std::vector<std::uint32_t>;

constexpr std::size_t most_blamed = 10;
/// A smaller part of a change is not said to be what it went into.
constexpr double least_share = 0.25;

/// Against a baseline file, a line is blamed through each function that it was inlined into.
void add_merged(std::vector<Blame>& all, Blame blame) {
  const auto same = std::ranges::find_if(all, [&](const Blame& other) {
    return other.line != 0 && std::tie(other.name, other.file, other.line) ==
                                  std::tie(blame.name, blame.file, blame.line);
  });
  if (same == all.end()) {
    all.push_back(std::move(blame));
  } else {
    same->delta += blame.delta;
  }
}

class Blamer {
 public:
  Blamer(const Tally& functions, const std::string& event, double direction, const Layout& layout)
      : tally_(functions),
        direction_(direction),
        graph_(functions, event),
        suspects_(functions, event),
        handed_up_(graph_.calls().size()),
        follows_edit_(functions.entries.size()) {
    Graph callees(tally_.entries.size());
    for (const Call& call : graph_.calls()) callees[call.caller].push_back(call.callee);
    circles_ = strong_components(callees);
    for (std::uint32_t entry = 0; entry < tally_.entries.size(); ++entry) {
      held_.push_back(amounts(tally_.entries[entry].cost));
      is_own_.push_back(suspects_.is_own(entry));
    }
    own_layout_.resize(size());
    if (!layout.parts().empty()) set_aside(layout);
  }

  Explanation explain() && {
    if (suspects_.knows_edits()) find_what_follows_edits();
    for (const Indexes& circle : circles_.members) hand_up(circle);
    const Indexes blamed = most_changed();
    Explanation explanation;
    for (const std::uint32_t entry : blamed) add_merged(explanation.blame, describe(entry));
    std::ranges::stable_sort(explanation.blame, {},
                             [](const Blame& one) { return -std::abs(one.delta); });
    std::uint32_t anchor = blamed.empty() ? 0 : blamed[0];
    for (std::uint32_t entry = 0; blamed.empty() && entry < size(); ++entry) {
      if (own_change(entry) > own_change(anchor)) anchor = entry;
    }
    explanation.call_path = graph_.path_through(anchor, direction_);
    return explanation;
  }

 private:
  std::uint32_t size() const { return static_cast<std::uint32_t>(tally_.entries.size()); }
  const Call& call(std::uint32_t index) const { return graph_.calls()[index]; }
  double change(const Amounts& amounts) const { return direction_ * (amounts[1] - amounts[0]); }
  Amounts amounts(const BothSides<Cost>& costs) const {
    const Change figure = per_iteration(costs, tally_.sides);
    return {figure.before, figure.after};
  }
  double own_change(std::uint32_t entry) const {
    return direction_ * (tally_.delta(entry) - own_layout_[entry]);
  }
  Edits edits_of(std::uint32_t entry) {
    return is_own_[entry] ? suspects_.text_of(entry).edits : Edits::none;
  }

  void set_aside(const Layout& layout) {
    for (const Layout::Part& part : layout.parts()) {
      bool is_placed = false;
      for (std::uint32_t entry = 0; entry < size(); ++entry) {
        const Tally::Entry& function = tally_.entries[entry];
        // A C library that is linked in is no more the user's than one that is loaded.
        if (function.object == part.routine->object && part.functions.contains(function.name)) {
          is_own_[entry] = false;
        }
        if (function.name != part.routine->name || is_own_[entry] || is_placed) continue;
        own_layout_[entry] += part.layout;
        held_[entry][1] -= part.layout;
        is_placed = true;
      }
    }
    graph_.set_aside(own_layout_, circles_);
  }

  /// Marks the functions that an edited line calls, directly or through unchanged code.
  void find_what_follows_edits() {
    for (std::size_t circle = circles_.members.size(); circle-- > 0;) {
      for (const std::uint32_t entry : circles_.members[circle]) mark_callees(entry);
    }
  }

  void mark_callees(std::uint32_t entry) {
    const Edits edits = edits_of(entry);
    if (edits == Edits::none && follows_edit_[entry]) {
      for (const std::uint32_t index : graph_.out_of(entry)) {
        follows_edit_[call(index).callee] = true;
      }
    }
    if (edits != Edits::some) return;
    for (const auto& [place, line] : suspects_.text_of(entry).lines) {
      if (!line.is_edited) continue;
      for (const auto& [callee, cost] : line.calls) follows_edit_[callee] = true;
    }
  }

  /// The part of what one of the user's functions cost in these calls that is the caller's doing.
  double callers_part(std::uint32_t entry, const Call& in, std::size_t side) {
    if (!in.present[1 - side] || !tally_.entries[entry].present[1 - side]) return 1;
    if (suspects_.knows_edits() && edits_of(entry) == Edits::none &&
        (edits_of(in.caller) == Edits::some || follows_edit_[in.caller])) {
      return 1;
    }
    if (!in.is_counted || in.count[0] <= 0 || in.count[1] <= 0) return 0;
    return 1 - std::min(in.count[0], in.count[1]) / in.count[side];
  }

  /// Shares what `entry` holds among `calls`, by their cost.
  void hand_to(std::uint32_t entry, const Indexes& calls) {
    for (const std::size_t side : {0U, 1U}) {
      double whole = 0;
      for (const std::uint32_t index : calls) whole += call(index).cost[side];
      const double held = held_[entry][side];
      if (whole <= 0) continue;
      for (const std::uint32_t index : calls) {
        const Call& in = call(index);
        const double part =
            held * in.cost[side] / whole * (is_own_[entry] ? callers_part(entry, in, side) : 1);
        handed_up_[index][side] += part;
        held_[in.caller][side] += part;
        held_[entry][side] -= part;
      }
    }
  }

  /// Functions that call each other in a circle hand up to those that call any of them.
  void hand_up(const Indexes& circle) {
    if (circle.size() == 1) {
      hand_to(circle[0], graph_.into(circle[0]));
      return;
    }
    Indexes from_outside;
    Indexes into_system;
    for (const std::uint32_t entry : circle) {
      for (const std::uint32_t index : graph_.into(entry)) {
        const std::uint32_t caller = call(index).caller;
        const bool is_outside = circles_.of_node[caller] != circles_.of_node[entry];
        if (is_outside) from_outside.push_back(index);
        if (!is_own_[entry] && (is_outside || is_own_[caller])) into_system.push_back(index);
      }
    }
    for (const std::uint32_t entry : circle) {
      if (!is_own_[entry]) hand_to(entry, into_system);
    }
    for (const std::uint32_t entry : circle) {
      if (is_own_[entry]) hand_to(entry, from_outside);
    }
  }

  /// To whole counts; to whole ones in each iteration if an estimate is part of it.
  double rounded(double figure) const {
    const bool is_estimate = graph_.is_estimated(0) || graph_.is_estimated(1);
    const auto number = static_cast<double>(tally_.sides[1]->number);
    if (is_estimate && std::abs(figure) >= 10) return std::round(figure);
    return std::round(figure * number) / number;
  }

  /// Empty if the user's functions explain too little, as when an interpreter runs them.
  Indexes most_changed() {
    Indexes entries;
    double total = 0;
    double explained = 0;
    for (std::uint32_t entry = 0; entry < size(); ++entry) {
      total += own_change(entry);
      if (!is_own_[entry] || rounded(change(held_[entry])) <= 0) continue;
      entries.push_back(entry);
      explained += change(held_[entry]);
    }
    if (entries.empty() || explained < total / 2) return {};
    std::ranges::stable_sort(entries, {}, [&](std::uint32_t entry) {
      return std::pair(-rounded(change(held_[entry])),
                       std::string_view(tally_.entries[entry].name));
    });
    const double largest = change(held_[entries[0]]);
    std::erase_if(entries, [&](std::uint32_t entry) {
      // Estimates leave a little of a shared callee's change with its other callers.
      const bool is_doubtful = graph_.is_estimated(0) && edits_of(entry) != Edits::some;
      return change(held_[entry]) < largest / (is_doubtful ? 10 : 100);
    });
    entries.resize(std::min(entries.size(), most_blamed));
    return entries;
  }

  /// The line's own cost, and its part of what its callees handed up.
  double change_of(std::uint32_t entry, const FunctionLines::Line& line) const {
    if (!suspects_.has_old_lines()) return change(amounts(line.with_calls()));
    Amounts sum = amounts(line.self);
    for (const auto& [callee, costs] : line.calls) {
      const std::optional<std::uint32_t> index = graph_.find(entry, callee);
      for (const std::size_t side : {0U, 1U}) {
        if (!index) continue;
        const double measured = call(*index).cost[side] + (side == 1 ? call(*index).layout : 0);
        if (measured > 0) sum[side] += amounts(costs)[side] * handed_up_[*index][side] / measured;
      }
    }
    return change(sum);
  }

  Blame describe(std::uint32_t entry) {
    const Tally::Entry& function = tally_.entries[entry];
    Blame blame{.name = function.name,
                .object = function.object,
                .delta = direction_ * rounded(change(held_[entry]))};
    Indexes calls = graph_.out_of(entry);
    const FunctionLines::Lines& lines = suspects_.text_of(entry).lines;
    const auto rank = [&](const FunctionLines::Lines::value_type& one) {
      const auto& [place, line] = one;
      const double moved = change_of(entry, line);
      return std::tuple(place.removed == 0 || moved > 0, line.is_edited || place.removed != 0,
                        moved);
    };
    const auto guilty = std::ranges::max_element(lines, {}, rank);
    const bool can_compare = suspects_.knows_edits() || tally_.sides[0]->profile.files.size() > 1;
    if (guilty != lines.end() && std::get<0>(rank(*guilty))) {
      const auto& [place, line] = *guilty;
      blame.file = suspects_.file_name(place.file);
      if (can_compare || lines.size() == 1) blame.line = place.line;
      blame.is_deleted = blame.line != 0 && place.removed != 0;
      if (blame.line != 0 && line.inlined != nullptr) blame.name = *line.inlined;
      const auto is_elsewhere = [&](std::uint32_t index) {
        return !guilty->second.calls.contains(call(index).callee) || change(handed_up_[index]) <= 0;
      };
      if (!std::ranges::all_of(calls, is_elsewhere)) std::erase_if(calls, is_elsewhere);
    }
    blame.into = callee_of(entry, calls, guilty != lines.end() ? &guilty->second : nullptr);
    return blame;
  }

  std::optional<Blame::Callee> callee_of(std::uint32_t entry, const Indexes& calls,
                                         const FunctionLines::Line* line) const {
    const double least = least_share * change(held_[entry]);
    double handed = 0;
    for (const std::uint32_t index : calls) handed += change(handed_up_[index]);
    if (calls.empty() || handed < least) return std::nullopt;
    const Call& largest = call(std::ranges::max(
        calls, {}, [&](std::uint32_t index) { return change(handed_up_[index]); }));
    // When one algorithm replaces another, the net is small beside what either runs.
    const double gross = least_share * change(largest.cost);
    if (auto library = library_below(entry, std::max(least, gross))) return library;
    if (line != nullptr && line->through.contains(largest.callee) && !is_own_[largest.callee]) {
      return Blame::Callee{*line->through.at(largest.callee), tally_.entries[entry].object};
    }
    const Tally::Entry& callee = tally_.entries[largest.callee];
    // A call that only one side makes may be an overload, or one that the other side inlined.
    const bool counts = largest.is_counted && largest.present[0] && largest.present[1] &&
                        (!graph_.is_estimated(0) || graph_.into(largest.callee).size() == 1);
    const double more = largest.count[1] - largest.count[0];
    return Blame::Callee{callee.name, callee.object,
                         counts && direction_ * more > 1e-9 ? std::optional(more) : std::nullopt};
  }

  /// The system's functions that `entry` leads to. Empty if other functions of the user's have a
  /// part in their change.
  std::set<std::uint32_t> system_below(std::uint32_t entry) const {
    std::set<std::uint32_t> below;
    for (Indexes open{entry}; !open.empty();) {
      const std::uint32_t caller = open.back();
      open.pop_back();
      for (const std::uint32_t index : graph_.out_of(caller)) {
        const std::uint32_t callee = call(index).callee;
        if (!is_own_[callee] && below.insert(callee).second) open.push_back(callee);
      }
    }
    std::map<std::uint32_t, double> others;
    for (const std::uint32_t callee : below) {
      for (const std::uint32_t index : graph_.into(callee)) {
        const Call& in = call(index);
        if (in.caller != entry && !below.contains(in.caller)) others[in.caller] += in.delta();
      }
    }
    double theirs = 0;
    for (const auto& [caller, delta] : others) theirs += std::abs(delta);
    if (theirs > 0.05 * change(held_[entry])) below.clear();
    return below;
  }

  /// The last library that a change goes into says most: `malloc`, and not a string's helper.
  std::optional<Blame::Callee> library_below(std::uint32_t entry, double least) const {
    const auto crosses = [&](std::uint32_t index) {
      return change(call(index).cost) > 0 &&
             tally_.entries[call(index).callee].object != tally_.entries[call(index).caller].object;
    };
    std::map<std::string_view, std::pair<double, Blame::Callee>> entered;
    for (const std::uint32_t callee : system_below(entry)) {
      const Tally::Entry& function = tally_.entries[callee];
      const double more = per_iteration(function.calls, tally_.sides).delta;
      if (direction_ * more <= 0 || std::ranges::none_of(graph_.into(callee), crosses) ||
          std::ranges::any_of(graph_.out_of(callee), crosses)) {
        continue;
      }
      double delta = 0;
      for (const std::uint32_t index : graph_.into(callee)) delta += change(call(index).cost);
      entered[function.name] = {delta, {function.name, function.object, more}};
    }
    if (entered.contains("malloc") && entered.contains("free")) {
      entered["malloc"].first += std::exchange(entered["free"].first, 0);
    }
    const auto largest =
        std::ranges::max_element(entered, {}, [](const auto& one) { return one.second.first; });
    if (largest == entered.end() || largest->second.first < least) return std::nullopt;
    return largest->second.second;
  }

  const Tally& tally_;
  double direction_;
  CallGraph graph_;
  Suspects suspects_;
  Components circles_;
  std::vector<bool> is_own_;
  /// By entry: the layout of a routine, with that of all that it calls.
  std::vector<double> own_layout_;
  /// By entry, and by call.
  std::vector<Amounts> held_;
  std::vector<Amounts> handed_up_;
  std::vector<bool> follows_edit_;
};

}  // namespace

Explanation explain(const Tally& functions, const std::string& event, double direction,
                    const Layout& layout) {
  if (functions.entries.empty()) return {};
  return Blamer(functions, event, direction, layout).explain();
}

}  // namespace tallygrind::detail
