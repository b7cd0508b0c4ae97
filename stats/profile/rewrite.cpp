#include "stats/profile/rewrite.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "stats/profile/builder.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/inclusive.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// What the functions that become one say about it.
struct Merged {
  Costs outer_inclusive;  ///< "f'2" runs within "f", so only "f" adds to this.
  std::int64_t calls = 0;
  bool has_outer = false;
};

}  // namespace

void for_all_costs(Profile& profile, const std::function<void(Costs&)>& edit) {
  for (Profile::Function& function : profile.functions) {
    edit(function.self);
    edit(function.inclusive);
    for (Profile::Line& line : function.lines) edit(line.self);
    for (Profile::Call& call : function.callees) edit(call.inclusive);
    for (Profile::Site& site : function.sites) edit(site.cost);
    for (Profile::Instruction& instruction : function.instructions) edit(instruction.line.self);
  }
}

Profile renamed(const Profile& profile, const Rename& rename) {
  ProfileBuilder builder;
  for (const std::string& event : profile.events) builder.event(event);
  const std::vector<std::uint32_t> files = builder.files_of(profile);
  std::vector<std::uint32_t> targets;
  for (const Profile::Function& function : profile.functions) {
    std::string name = function.name;
    std::string object = profile.objects[function.object];
    rename(function, name, object);
    targets.push_back(builder.function(builder.name(name), builder.object(object)));
  }

  std::vector<Merged> merged(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Profile::Function& function = profile.functions[i];
    Merged& into = merged[targets[i]];
    builder.add_self(targets[i], function, files);
    into.calls += function.calls;
    const bool is_outer = !is_recursion(function.name);
    if (is_outer) into.outer_inclusive += function.inclusive;
    into.has_outer = into.has_outer || is_outer;
    for (const Profile::Call& call : function.callees) {
      const bool recursive = call.callee == i || is_recursion(profile.functions[call.callee].name);
      if (targets[call.callee] != targets[i] || recursive) {
        builder.add_call(targets[i], {targets[call.callee], call.count, call.inclusive});
      } else {
        into.calls -= call.count;
      }
    }
  }

  builder.sites().add(profile, targets, files);
  ProfileBuilder::Positions positions;
  Profile result = std::move(builder).finish(&positions);
  const bool lists_calls = has_call_costs(profile);
  const Costs total = result.total();
  result.has_calls = profile.has_calls;
  for (std::size_t i = 0; i < positions.functions.size(); ++i) {
    Profile::Function& function = result.functions[positions.functions[i]];
    function.calls = merged[i].calls;
    if (!merged[i].has_outer) continue;
    if (!lists_calls) function.inclusive = total;
    clamp_costs(function.inclusive, function.self, merged[i].outer_inclusive);
  }
  return result;
}

Profile filtered(const Profile& profile,
                 const std::function<bool(const Profile::Function&)>& is_kept) {
  ProfileBuilder builder;
  for (const std::string& event : profile.events) builder.event(event);
  const std::vector<std::uint32_t> files = builder.files_of(profile);
  std::vector<std::uint32_t> kept(profile.functions.size(), no_index);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Profile::Function& function = profile.functions[i];
    if (!is_kept(function)) continue;
    kept[i] = builder.function(builder.name(function.name),
                               builder.object(profile.objects[function.object]));
  }
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] == no_index) continue;
    builder.add_self(kept[i], profile.functions[i], files);
    for (const Profile::Call& call : profile.functions[i].callees) {
      if (kept[call.callee] == no_index) continue;
      builder.add_call(kept[i], {kept[call.callee], call.count, call.inclusive});
    }
  }
  builder.sites().add(profile, kept, files);
  Profile result = std::move(builder).finish();
  result.has_calls = profile.has_calls;
  return result;
}

bool has_call_costs(const Profile& profile) {
  bool is_anything_called = false;
  for (const Profile::Function& function : profile.functions) {
    is_anything_called =
        is_anything_called || function.calls != 0 || function.inclusive != function.self;
    for (const Profile::Call& call : function.callees) {
      if (call.count != 0 || !call.inclusive.is_zero()) return true;
    }
  }
  return profile.has_calls && !is_anything_called;
}

void sort_functions(
    Profile& profile,
    const std::function<bool(const Profile::Function&, const Profile::Function&)>& less) {
  std::vector<Profile::Function>& functions = profile.functions;
  if (std::ranges::is_sorted(functions, less)) return;
  std::vector<std::uint32_t> order(functions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, [&](std::uint32_t a, std::uint32_t b) { return less(functions[a], functions[b]); });
  std::vector<std::uint32_t> position(order.size());
  std::vector<Profile::Function> sorted;
  for (const std::uint32_t index : order) {
    position[index] = static_cast<std::uint32_t>(sorted.size());
    sorted.push_back(std::move(functions[index]));
  }
  for (Profile::Function& function : sorted) {
    for (Profile::Call& call : function.callees) call.callee = position[call.callee];
    std::ranges::sort(function.callees, {}, &Profile::Call::callee);
    for (Profile::Site& site : function.sites) {
      if (site.callee) site.callee = position[*site.callee];
    }
    sort_sites(function.sites);
  }
  functions = std::move(sorted);
}

Profile standardized(const Profile& profile) {
  return renamed(profile,
                 [](const Profile::Function& /*function*/, std::string& name, std::string& object) {
                   name = standard_name(name);
                   object = standard_object(object);
                 });
}

void select_events(Profile& profile, const std::vector<std::string>& events) {
  std::vector<std::size_t> sources;
  sources.reserve(events.size());
  for (const std::string& event : events) {
    sources.push_back(profile.find_event(event).value_or(ProfileBuilder::max_events));
  }
  for_all_costs(profile, [&](Costs& costs) {
    Costs selected;
    for (std::size_t i = 0; i < sources.size(); ++i) selected.set(i, costs[sources[i]]);
    costs = std::move(selected);
  });
  profile.events = events;
}

void add_estimated_cycles(Profile& profile) {
  // Before Valgrind 3.6 the last level was called 2.
  static const std::map<std::string_view, Cost> weights{
      {instructions_event, 1}, {"I1mr", 10},  {"D1mr", 10},  {"D1mw", 10},  {"ILmr", 100},
      {"DLmr", 100},           {"DLmw", 100}, {"I2mr", 100}, {"D2mr", 100}, {"D2mw", 100}};
  std::vector<std::pair<std::size_t, Cost>> terms;
  for (const auto& [event, weight] : weights) {
    if (const auto index = profile.find_event(event)) terms.emplace_back(*index, weight);
  }
  if (terms.size() != 7 || profile.find_event(cycles_event) ||
      profile.events.size() == ProfileBuilder::max_events) {
    return;
  }
  for_all_costs(profile, [&](Costs& costs) {
    Cost cycles = 0;
    for (const auto& [event, weight] : terms) {
      cycles = checked_sum(cycles, checked_product(costs[event], weight));
    }
    costs.set(profile.events.size(), cycles);
  });
  profile.events.emplace_back(cycles_event);
}

}  // namespace tallygrind::detail
