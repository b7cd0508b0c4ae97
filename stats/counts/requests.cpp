#include "stats/counts/requests.hpp"

#include <algorithm>

#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {

double work_of(const Requests& group) {
  // The bytes of the first vector cost next to nothing.
  constexpr double vector_bytes = 32;
  const auto calls = static_cast<double>(group.calls);
  const auto bytes = static_cast<double>(group.bytes);
  return calls * static_cast<double>(group.weight) + bytes -
         0.75 * std::min(bytes, calls * vector_bytes);
}

const Routine* find_routine(const std::vector<Routine>& routines, const Routine& wanted) {
  const auto found = std::ranges::find_if(routines, [&](const Routine& routine) {
    return routine.name == wanted.name && routine.build == wanted.build;
  });
  return found == routines.end() ? nullptr : &*found;
}

const Requests* find_group(const Routine& routine, const Requests& wanted) {
  const auto found = std::ranges::find_if(routine.groups, [&](const Requests& group) {
    return group.weight == wanted.weight && group.size_class == wanted.size_class;
  });
  return found == routine.groups.end() ? nullptr : &*found;
}

void subtract_requests(std::vector<Routine>& routines, const std::vector<Routine>& baseline) {
  for (Routine& routine : routines) {
    const Routine* const in_baseline = find_routine(baseline, routine);
    if (in_baseline == nullptr) continue;
    for (Requests& group : routine.groups) {
      if (const Requests* const idle = find_group(*in_baseline, group)) {
        group.calls -= idle->calls;
        group.bytes -= idle->bytes;
        group.cost -= idle->cost;
      }
    }
    std::erase_if(routine.groups, [](const Requests& group) {
      return group.calls <= 0 || group.bytes < 0 || group.cost < 0;
    });
  }
  std::erase_if(routines, [](const Routine& routine) { return routine.groups.empty(); });
}

namespace {

std::set<const Profile::Function*> reached_from(const Routine& routine, const Profile& profile) {
  std::vector<const Profile::Function*> pending;
  for (const Profile::Function& function : profile.functions) {
    if (function.name.starts_with(routine.name) && standard_name(function.name) == routine.name &&
        standard_object(profile.objects[function.object]) == routine.object) {
      pending.push_back(&function);
    }
  }
  std::set<const Profile::Function*> reached;
  while (!pending.empty()) {
    const Profile::Function* const function = pending.back();
    pending.pop_back();
    if (!reached.insert(function).second) continue;
    for (const Profile::Call& call : function->callees) {
      pending.push_back(&profile.functions[call.callee]);
    }
  }
  return reached;
}

}  // namespace

std::set<std::string> functions_within(const Routine& routine, const Profile& profile) {
  std::set<std::string> names;
  for (const Profile::Function* const function : reached_from(routine, profile)) {
    names.insert(standard_name(function->name));
  }
  return names;
}

std::vector<const Routine*> whole_routines(const CallgrindStats& stats,
                                           const std::vector<std::string>& noise) {
  const auto is_left_out = [&](const Profile::Function* function) {
    return std::ranges::any_of(noise, [&](const std::string& pattern) {
      return matches_function(pattern, function->name, stats.profile.objects[function->object]);
    });
  };
  std::vector<const Routine*> whole;
  if (!stats.routines) return whole;
  for (const Routine& routine : *stats.routines) {
    if (noise.empty() || std::ranges::none_of(reached_from(routine, stats.profile), is_left_out)) {
      whole.push_back(&routine);
    }
  }
  return whole;
}

}  // namespace tallygrind::detail
