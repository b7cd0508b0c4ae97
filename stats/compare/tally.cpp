#include "stats/compare/tally.hpp"

#include <algorithm>
#include <cmath>
#include <tallygrind/error.hpp>
#include <tuple>

#include "stats/compare/line_map.hpp"
#include "stats/compare/matching.hpp"
#include "stats/counts/events.hpp"
#include "stats/counts/noise.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/sites.hpp"
#include "stats/profile/sort_and_merge.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

std::string or_else(const std::string& name, const char* unknown) {
  return name.empty() ? unknown : name;
}

class Tallier {
 public:
  Tallier(const Sides& sides, const DiffOptions& options)
      : options_(options), objects_(sides), tally_{sides} {
    if (options.by == Grouping::file || options.by == Grouping::line) files_ = match_files(sides);
    if (options.by == Grouping::line) lines_.emplace(sides);
    tally_.counts_calls = options.by == Grouping::function && sides[0]->profile.has_calls &&
                          sides[1]->profile.has_calls;
  }

  /// Leaves out the lines of functions that have not changed in `by_function`.
  void skip_unchanged(const Tallier& by_function) { by_function_ = &by_function; }

  Tallier& run() {
    for (side_ = 0; side_ < 2; ++side_) {
      const CallgrindStats& stats = *tally_.sides[side_];
      if (options_.inclusive) require_calls(stats.profile);
      add(stats.profile, 1);
      if (!stats.baseline_profile.functions.empty()) add(stats.baseline_profile, -1);
    }
    merge_edges();
    return *this;
  }

  Tally finish() {
    for (const std::size_t side : {0U, 1U}) {
      tally_.entry_of[side] = entries_of_[&tally_.sides[side]->profile];
    }
    return std::move(tally_);
  }

 private:
  void add(const Profile& profile, Cost sign) {
    const std::size_t event = require_event(profile, options_.event);
    if (options_.inclusive) {
      add_inclusive(profile, event, sign);
    } else if (options_.by == Grouping::function) {
      add_functions(profile, event, sign);
    } else {
      add_places(profile, event, sign);
    }
  }

  bool is_noisy(const Profile& profile, const Profile::Function& function) const {
    return is_noise(function.name, profile.objects[function.object], options_.noise);
  }

  std::uint32_t entry(const std::string& key, const std::string& name,
                      const std::string& object = {}) {
    const std::uint32_t index = keys_.intern(key);
    if (index == tally_.entries.size()) tally_.entries.push_back({name});
    if (!object.empty()) tally_.entries[index].object = object;
    tally_.entries[index].present[side_] = true;
    return index;
  }

  std::uint32_t function_entry(const std::string& name, const std::string& object) {
    const std::string standard = standard_name(name);
    const std::string& shown = objects_.shown(object);
    // The loop is one function, whichever program it is in.
    const std::string_view home = standard == unnamed_code ? shown : objects_.key(object);
    return entry((standard + '\n').append(standard == loop_function ? "" : home), standard, shown);
  }

  void add_cost(std::uint32_t index, Cost cost) {
    Cost& sum = tally_.entries[index].cost[side_];
    sum = checked_sum(sum, cost);
  }

  void add_calls(std::uint32_t index, Cost calls) {
    Cost& sum = tally_.entries[index].calls[side_];
    sum = checked_sum(sum, calls);
  }

  void add_functions(const Profile& profile, std::size_t event, Cost sign) {
    std::vector<std::uint32_t>& entries = entries_of_[&profile];
    entries.clear();
    for (const Profile::Function& function : profile.functions) {
      entries.push_back(is_noisy(profile, function)
                            ? no_index
                            : function_entry(function.name, profile.objects[function.object]));
      if (entries.back() == no_index) continue;
      add_cost(entries.back(), sign * function.self[event]);
      add_calls(entries.back(), sign * function.calls);
    }
    for (std::size_t i = 0; i < entries.size() && sign > 0; ++i) {
      for (const Profile::Call& call : profile.functions[i].callees) {
        const std::uint32_t callee = entries[call.callee];
        if (callee == no_index || entries[i] == no_index) continue;
        if (callee != entries[i]) {
          Tally::Edge& edge = tally_.edges.emplace_back(Tally::Edge{entries[i], callee});
          edge.cost[side_] = call.inclusive[event];
          edge.present[side_] = true;
        } else if (call.callee != i && !is_recursion(profile.functions[call.callee].name)) {
          add_calls(callee, -call.count);  // A jump to a clone of itself is no call.
        }
      }
    }
  }

  std::string file_of(const Profile& profile, std::uint32_t file) const {
    return or_else(files_[side_].at(profile.files[file]), "(unknown file)");
  }

  /// By its number on the new side.
  std::string line_name(const Profile& profile, const Profile::Line& line,
                        const std::string& file) const {
    const std::optional<LineMap::Place> now =
        &profile == &tally_.sides[0]->profile ? lines_->find(line.file, line.number) : std::nullopt;
    if (now && now->removed != 0) return fmt::format("{}:{} (removed)", file, line.number);
    return fmt::format("{}:{}", file, now ? now->line : line.number);
  }

  void add_place(const std::string& name, Cost cost) {
    if (cost != 0) add_cost(entry(name, name), cost);
  }

  void add_places(const Profile& profile, std::size_t event, Cost sign) {
    for (std::size_t i = 0; i < profile.functions.size(); ++i) {
      const Profile::Function& function = profile.functions[i];
      if (is_noisy(profile, function)) continue;
      if (by_function_ != nullptr &&
          by_function_->tally_.delta(by_function_->entries_of_.at(&profile)[i]) == 0) {
        continue;
      }
      if (options_.by == Grouping::object) {
        add_place(or_else(objects_.shown(profile.objects[function.object]), "(unknown object)"),
                  sign * function.self[event]);
        continue;
      }
      if (function.lines.empty()) {
        add_place(file_of(profile, function.file), sign * function.self[event]);
      }
      for (const Profile::Line& line : function.lines) {
        const std::string file = file_of(profile, line.file);
        add_place(lines_ && line.number != 0 ? line_name(profile, line, file) : file,
                  sign * line.self[event]);
      }
    }
  }

  /// Functions are merged first: inclusive costs of the parts would count nested calls twice.
  void add_inclusive(const Profile& profile, std::size_t event, Cost sign) {
    const bool by_function = options_.by == Grouping::function;
    if (!by_function && !has_call_costs(profile)) {
      throw Error(
          "inclusive costs by file or object need the call graph, which a baseline file does not "
          "keep.");
    }
    const Profile merged = renamed(profile, [&](const Profile::Function& function,
                                                std::string& name, std::string& object) {
      if (by_function) {
        name = standard_name(name);
        object = standard_object(object);
        return;
      }
      name = options_.by == Grouping::file ? file_of(profile, function.file)
                                           : or_else(objects_.shown(object), "(unknown object)");
      object.clear();
    });
    for (const Profile::Function& function : merged.functions) {
      if (by_function && is_noisy(merged, function)) continue;
      const std::uint32_t index =
          by_function ? function_entry(function.name, merged.objects[function.object])
                      : entry(function.name, function.name);
      add_cost(index, sign * function.inclusive[event]);
      add_calls(index, sign * function.calls);
    }
  }

  void merge_edges() {
    const auto ends = [](const Tally::Edge& edge) { return std::pair(edge.callee, edge.caller); };
    sort_and_merge(tally_.edges, ends, [](Tally::Edge& sum, const Tally::Edge& edge) {
      for (const std::size_t side : {0U, 1U}) {
        sum.cost[side] = checked_sum(sum.cost[side], edge.cost[side]);
        sum.present[side] = sum.present[side] || edge.present[side];
      }
    });
  }

  const DiffOptions& options_;
  ObjectNames objects_;
  BothSides<std::map<std::string, std::string>> files_;
  std::optional<LineMap> lines_;
  Tally tally_;
  NameTable keys_;
  std::size_t side_ = 0;
  std::map<const Profile*, std::vector<std::uint32_t>> entries_of_;
  const Tallier* by_function_ = nullptr;
};

Tally tally_inlined(const Sides& sides, DiffOptions options) {
  options.by = Grouping::function;
  if (!both_know_inlining(sides)) return tally(sides, options);
  const InlinedNames names{&sides[0]->profile, &sides[1]->profile};
  auto copies = std::make_shared<BothSides<CallgrindStats>>();
  for (const std::size_t side : {0U, 1U}) {
    const CallgrindStats& stats = *sides[side];
    copies->at(side) = {.number = stats.number,
                        .profile = with_inlined(stats.profile, names),
                        .baseline_profile = with_inlined(stats.baseline_profile, names),
                        .scope = stats.scope,
                        .own_events = stats.own_events};
  }
  Tally functions = tally({&copies->front(), &copies->back()}, options);
  functions.with_inlined = std::move(copies);
  return functions;
}

}  // namespace

Sides explaining(const Sides& sides, std::string_view event) {
  const Sides frames{sides[0]->python_frames.counts.get(), sides[1]->python_frames.counts.get()};
  const auto has_event = [&](const CallgrindStats* side) {
    return side != nullptr && (event.empty() || side->profile.find_event(event));
  };
  return std::ranges::all_of(frames, has_event) ? frames : sides;
}

bool both_know_inlining(const Sides& sides) {
  return sides[0]->profile.knows_inlining && sides[1]->profile.knows_inlining;
}

Change per_iteration(const BothSides<Cost>& counts, const Sides& sides) {
  __extension__ using Wide = __int128;
  const Wide old_number = sides[0]->number;
  const Wide new_number = sides[1]->number;
  const auto ratio = [](Wide a, Wide b) { return static_cast<double>(a) / static_cast<double>(b); };
  const double delta =
      old_number == new_number
          ? ratio(Wide{counts[1]} - counts[0], new_number)
          : ratio(counts[1] * old_number - counts[0] * new_number, old_number * new_number);
  return {ratio(counts[0], old_number), ratio(counts[1], new_number), delta};
}

DiffRow Tally::row(const Entry& entry) const {
  DiffRow result{entry.name, entry.object, per_iteration(entry.cost, sides)};
  // Nothing counts the calls that were inlined.
  if (counts_calls && !with_inlined && entry.name != loop_function) {
    result.calls = per_iteration(entry.calls, sides);
  }
  if (!entry.present[0]) result.presence = DiffRow::Presence::added;
  if (!entry.present[1]) result.presence = DiffRow::Presence::vanished;
  return result;
}

Tally tally(const Sides& sides, const DiffOptions& options) {
  if (options.by == Grouping::inlined) return tally_inlined(sides, options);
  Tallier tallier(sides, options);
  if (options.by != Grouping::line) return tallier.run().finish();
  // An edit shifts all the lines below it. Those of a function that costs the same only moved.
  const DiffOptions function_options{.event = options.event, .noise = options.noise};
  Tallier by_function(sides, function_options);
  tallier.skip_unchanged(by_function.run());
  return tallier.run().finish();
}

std::vector<BothSides<Cost>> inclusive_costs(const Tally& functions, const std::string& event) {
  std::vector<BothSides<Cost>> costs;
  costs.reserve(functions.entries.size());
  for (const Tally::Entry& entry : functions.entries) costs.push_back(entry.cost);
  if (!functions.counts_calls) return costs;
  std::map<std::pair<std::string, std::string>, BothSides<Cost>> by_name;
  const Tally inclusive = tally(functions.sides, {.inclusive = true, .event = event});
  for (const Tally::Entry& entry : inclusive.entries) {
    by_name[{entry.name, standard_object(entry.object)}] = entry.cost;
  }
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const Tally::Entry& entry = functions.entries[i];
    const auto found = by_name.find({entry.name, standard_object(entry.object)});
    if (found != by_name.end()) costs[i] = found->second;
  }
  return costs;
}

void sort_rows(std::vector<DiffRow>& rows) {
  std::ranges::sort(rows, [](const DiffRow& a, const DiffRow& b) {
    if (std::abs(a.cost.delta) != std::abs(b.cost.delta)) {
      return std::abs(a.cost.delta) > std::abs(b.cost.delta);
    }
    return std::tie(a.name, a.object) < std::tie(b.name, b.object);
  });
}

std::vector<DiffRow> changed_rows(const Tally& tally) {
  std::vector<DiffRow> rows;
  for (std::uint32_t i = 0; i < tally.entries.size(); ++i) {
    if (tally.delta(i) != 0) rows.push_back(tally.row(tally.entries[i]));
  }
  sort_rows(rows);
  return rows;
}

}  // namespace tallygrind::detail
