#include "stats/result/json_profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "stats/profile/builder.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Numbers = std::span<const std::int64_t>;

std::uint32_t checked_index(std::int64_t index, std::size_t size, std::string_view key) {
  if (index < 0 || static_cast<std::size_t>(index) >= size) {
    throw Error(fmt::format("\"{}\" refers to entry {}, which does not exist", key, index));
  }
  return static_cast<std::uint32_t>(index);
}

void set_costs(Costs& costs, std::size_t first_event, Numbers numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    costs.set(first_event + i, in_range(false, numbers[i]));
  }
}

Costs read_costs(const JsonValue& json, std::string_view key, std::string_view more_key,
                 std::size_t events) {
  Costs costs{read_cost(json.at(key))};
  if (const JsonValue* more = json.find(more_key)) {
    if (more->integers().size() != events - 1) {
      throw Error(
          fmt::format("\"{}\" must have a number for each event after the first", more_key));
    }
    set_costs(costs, 1, more->integers());
  }
  return costs;
}

/// Calls and lines are flat lists in which two numbers and then the costs repeat.
template <typename Record, typename Make>
std::vector<Record> read_records(const JsonValue* json, std::size_t events, Make make) {
  std::vector<Record> records;
  if (json == nullptr) return records;
  Numbers numbers = json->integers();
  if (numbers.size() % (2 + events) != 0) {
    throw Error(fmt::format("\"{}\" must hold groups of {} numbers", json->key(), 2 + events));
  }
  records.reserve(numbers.size() / (2 + events));
  for (; !numbers.empty(); numbers = numbers.subspan(2 + events)) {
    Costs costs;
    set_costs(costs, 0, numbers.subspan(2, events));
    records.push_back(make(numbers[0], numbers[1], std::move(costs)));
  }
  return records;
}

Profile::Function read_function(const JsonValue& json, const Profile& profile,
                                std::size_t function_count) {
  const std::size_t events = profile.events.size();
  Profile::Function function{.name = json.at("name").text(),
                             .self = read_costs(json, "self", "self_more", events)};
  function.inclusive = json.find("inclusive") != nullptr
                           ? read_costs(json, "inclusive", "inclusive_more", events)
                           : function.self;
  if (const JsonValue* calls = json.find("calls")) function.calls = read_cost(*calls);
  if (const JsonValue* file = json.find("file")) {
    function.file = checked_index(read_cost(*file), profile.files.size(), "file");
  }
  function.callees = read_records<Profile::Call>(
      json.find("callees"), events, [&](Cost callee, Cost count, Costs costs) {
        return Profile::Call{checked_index(callee, function_count, "callees"),
                             in_range(false, count), std::move(costs)};
      });
  Costs sum;
  function.lines = read_records<Profile::Line>(
      json.find("lines"), events, [&](Cost file, Cost number, Costs costs) {
        sum += costs;
        return Profile::Line{checked_index(file, profile.files.size(), "lines"),
                             checked_index(number, std::size_t{1} << 32U, "lines"),
                             std::move(costs)};
      });
  if (!function.lines.empty() && sum != function.self) {
    throw Error(fmt::format("the \"lines\" of {} do not add up to its \"self\"", function.name));
  }
  return function;
}

void link_named_callees(Profile& profile, const std::vector<JsonValue>& functions) {
  std::unordered_map<std::string_view, std::uint32_t> by_name;
  for (std::size_t caller = 0; caller < functions.size(); ++caller) {
    const JsonValue* const names = functions[caller].find("callee_names");
    if (names == nullptr) continue;
    if (by_name.empty()) {
      for (std::uint32_t i = 0; i < functions.size(); ++i) {
        by_name.emplace(profile.functions[i].name, i);
      }
    }
    for (const JsonValue& name : names->items()) {
      const auto callee = by_name.find(name.text());
      if (callee != by_name.end()) profile.functions[caller].callees.push_back({callee->second});
    }
  }
}

/// A file name, as in a profile, whatever path another writer gave.
std::string_view object_of(const JsonValue& function) {
  const JsonValue* const object = function.find("object");
  return object == nullptr ? "" : file_name(object->text());
}

}  // namespace

Cost read_cost(const JsonValue& value) { return value.integer(-max_cost, max_cost); }

Profile read_json_profile(const JsonValue& json) {
  Profile profile{.events = {std::string(instructions_event)}, .files = {""}};
  if (const JsonValue* events = json.find("events")) profile.events = events->texts();
  const std::size_t distinct = std::set(profile.events.begin(), profile.events.end()).size();
  if (distinct == 0 || distinct != profile.events.size() || distinct > ProfileBuilder::max_events) {
    throw Error("\"events\" must name 1 to 64 different events");
  }
  if (const JsonValue* files = json.find("files")) profile.files = files->texts();
  if (profile.files.empty() || !profile.files[0].empty()) {
    throw Error("\"files\" must start with \"\"");
  }
  if (const JsonValue* has_calls = json.find("has_calls")) profile.has_calls = has_calls->boolean();

  const std::vector<JsonValue>& functions = json.at("functions").items();
  std::set<std::string_view> objects{""};
  for (const JsonValue& function : functions) objects.insert(object_of(function));
  profile.objects.assign(objects.begin(), objects.end());
  profile.functions.reserve(functions.size());
  for (const JsonValue& function : functions) {
    const auto object =
        std::ranges::lower_bound(profile.objects, object_of(function)) - profile.objects.begin();
    profile.functions.push_back(read_function(function, profile, functions.size()));
    profile.functions.back().object = static_cast<std::uint32_t>(object);
  }
  link_named_callees(profile, functions);
  sort_functions(profile, [](const Profile::Function& a, const Profile::Function& b) {
    return a.self[0] > b.self[0];
  });
  return profile;
}

}  // namespace tallygrind::detail
