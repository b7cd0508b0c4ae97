#include "stats/compare/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "stats/counts/cycles.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Some calls of one side, scaled to a number of iterations that both sides share.
struct Calls {
  double count = 0;
  double work = 0;
  double cost = 0;

  void add(const Calls& more, double share = 1) {
    count += share * more.count;
    work += share * more.work;
    cost += share * more.cost;
  }
};

Calls calls_in(const Requests* group, double scale) {
  if (group == nullptr) return {};
  return {scale * static_cast<double>(group->calls), scale * work_of(*group),
          scale * static_cast<double>(group->cost)};
}

/// The change in work, at the price that both sides have paid on average.
double priced(const BothSides<Calls>& calls) {
  // Luck does not cancel a real change to the instruction.
  if (calls[0].cost == calls[1].cost && calls[0].count == calls[1].count) return 0;
  return (calls[1].work - calls[0].work) * (calls[0].cost + calls[1].cost) /
         (calls[0].work + calls[1].work);
}

/// For the calls that have no like on the other side. A price cannot know of every step in a
/// routine's cost, so what was measured stands unless it falls well short of it.
double change_of_unmatched(const BothSides<Calls>& calls) {
  const double measured = calls[1].cost - calls[0].cost;
  const double expected = priced(calls);
  if (expected != 0 && measured / expected >= 2.0 / 3) return measured;
  // Placement can about double the cost of a call, but no more.
  const double most_by_layout = 1.25 * std::min(calls[0].cost, calls[1].cost);
  return std::clamp(expected, measured - most_by_layout, measured + most_by_layout);
}

struct Split {
  double layout;
  double asked;
};

Split split_change(const BothSides<const Routine*>& routine, const BothSides<double>& scale) {
  BothSides<Calls> all;
  BothSides<Calls> unmatched;
  double asked = 0;
  const auto add_group = [&](const Requests* before, const Requests* after) {
    const BothSides<Calls> group{calls_in(before, scale[0]), calls_in(after, scale[1])};
    const double common = std::min(group[0].count, group[1].count);
    BothSides<Calls> matched;
    for (const std::size_t side : {0U, 1U}) {
      if (group[side].count == 0) continue;
      all[side].add(group[side]);
      matched[side].add(group[side], common / group[side].count);
      unmatched[side].add(group[side], 1 - common / group[side].count);
    }
    asked += priced(matched);
  };
  for (const Requests& group : routine[0]->groups) {
    add_group(&group, find_group(*routine[1], group));
  }
  for (const Requests& group : routine[1]->groups) {
    if (find_group(*routine[0], group) == nullptr) add_group(nullptr, &group);
  }
  asked += change_of_unmatched(unmatched);
  const double measured = all[1].cost - all[0].cost;
  // What is left is then only the error of the price. The margin leans toward judging a rise.
  const double rest = std::round(measured - asked);
  const bool is_all_asked = rest >= -0.1 * std::abs(asked) && rest <= 0.5 * std::abs(asked);
  const bool has_stayed = routine[0]->placement && routine[0]->placement == routine[1]->placement;
  if (is_all_asked || has_stayed || (measured == 0 && all[0].count == all[1].count)) {
    return {0, measured};
  }
  return {rest, measured - rest};
}

/// "strncmp" for "__strncmp_avx2".
std::string_view usual_name(std::string_view name) {
  return consume(name, "__libc_") || !consume(name, "__") ? name : name.substr(0, name.find('_'));
}

}  // namespace

Layout::Layout(const Sides& sides, const std::vector<std::string>& noise) {
  if (!sides[0]->routines || !sides[1]->routines) return;
  const bool is_even = sides[0]->number == sides[1]->number;
  const BothSides<double> scale{is_even ? 1 : static_cast<double>(sides[1]->number),
                                is_even ? 1 : static_cast<double>(sides[0]->number)};
  const double iterations = scale[1] * static_cast<double>(sides[1]->number);
  const std::vector<const Routine*> earlier = whole_routines(*sides[0], noise);
  for (const Routine* const after : whole_routines(*sides[1], noise)) {
    const Routine* const before = find_routine(*sides[0]->routines, *after);
    if (std::ranges::count(earlier, before) == 0 || (is_even && *before == *after)) continue;
    const auto [layout, asked] = split_change({before, after}, scale);
    total_ += layout;
    parts_.push_back({after, layout / iterations, asked / iterations,
                      functions_within(*after, sides[1]->profile)});
  }
  total_ /= iterations;
  std::ranges::stable_sort(parts_, {}, [](const Part& part) { return -std::abs(part.layout); });
}

double Layout::in_cycles(const Sides& sides) const {
  std::set<std::string> functions;
  double asked = 0;
  for (const Part& part : parts_) {
    if (part.layout == 0) continue;
    functions.insert(part.functions.begin(), part.functions.end());
    asked += part.asked;
  }
  BothSides<double> instructions{};
  BothSides<double> cycles{};
  for (const std::size_t side : {0U, 1U}) {
    const Profile& profile = sides[side]->profile;
    const std::size_t event = profile.find_event(modelled_cycles_event).value();
    const auto number = static_cast<double>(sides[side]->number);
    for (const Profile::Function& function : profile.functions) {
      if (!functions.contains(standard_name(function.name))) continue;
      instructions[side] += static_cast<double>(function.self[0]) / number;
      cycles[side] += static_cast<double>(function.self[event]) / number;
    }
  }
  if (total_ == 0 || instructions[0] + instructions[1] == 0) return 0;
  const double price = (cycles[0] + cycles[1]) / (instructions[0] + instructions[1]);
  // Beyond a cycle for each instruction, it may be that the data has left the cache.
  return std::clamp(cycles[1] - cycles[0] - asked * price, std::min(total_, 0.0),
                    std::max(total_, 0.0));
}

double Layout::judged_rise(const std::string& function, double rise) const {
  bool has_moved = false;
  double most = 0;
  for (const Part& part : parts_) {
    if (!part.functions.contains(function)) continue;
    has_moved = has_moved || part.layout != 0;
    most += std::max(part.asked, 0.0);
  }
  return has_moved ? std::min(rise, most) : rise;
}

std::string Layout::sentence() const {
  if (total_ == 0) return {};
  std::vector<std::string> names;
  for (const Part& part : parts_) {
    if (std::abs(part.layout) < std::abs(parts_[0].layout) / 10) break;
    add_once(names, std::string(usual_name(part.routine->name)));
  }
  return fmt::format(
      "Of the change, {} (in {}) comes only from where things lie in memory, and is not judged.",
      signed_amount(total_), join(names, ", "));
}

}  // namespace tallygrind::detail
