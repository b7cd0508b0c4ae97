#include "stats/result/json_routines.hpp"

#include <algorithm>
#include <span>
#include <tallygrind/error.hpp>

#include "stats/counts/requests.hpp"

namespace tallygrind::detail {

Json routines_json(const std::vector<Routine>& routines) {
  Json list = Json::array();
  for (const Routine& routine : routines) {
    std::vector<Cost> numbers;
    for (const auto& [weight, size_class, calls, bytes, cost] : routine.groups) {
      numbers.insert(numbers.end(), {weight, size_class, calls, bytes, cost});
    }
    list.push_back({{"name", routine.name},
                    {"object", routine.object},
                    {"build", routine.build},
                    {"requests", numbers}});
    if (routine.placement) list.back()["placement"] = *routine.placement;
  }
  return list;
}

std::vector<Routine> read_routines(const JsonValue& json) {
  constexpr std::size_t per_group = 5;
  std::vector<Routine> routines;
  for (const JsonValue& item : json.items()) {
    Routine routine{item.at("name").text(), item.at("object").text(), item.at("build").text()};
    if (const JsonValue* placement = item.find("placement")) {
      routine.placement = static_cast<std::uint32_t>(placement->integer(0, UINT32_MAX));
    }
    std::span<const Cost> numbers = item.at("requests").integers();
    if (numbers.size() % per_group != 0) throw Error("\"requests\" must hold groups of 5 numbers");
    for (; !numbers.empty(); numbers = numbers.subspan(per_group)) {
      const Requests group{numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
      if (std::min(group.weight, group.calls) < 1 || std::min(group.bytes, group.cost) < 0 ||
          find_group(routine, group) != nullptr) {
        throw Error("\"requests\" has a group that is empty, negative or there twice");
      }
      routine.groups.push_back(group);
    }
    if (find_routine(routines, routine) != nullptr) throw Error("\"routines\" has one twice");
    routines.push_back(std::move(routine));
  }
  return routines;
}

}  // namespace tallygrind::detail
