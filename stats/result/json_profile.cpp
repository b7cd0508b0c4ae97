#include "stats/result/json_profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <span>
#include <unordered_map>

#include "stats/profile/builder.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/site_table.hpp"
#include "stats/profile/sites.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Numbers = std::span<const std::int64_t>;

constexpr std::size_t line_numbers = std::size_t{1} << 32U;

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

/// Calls, lines and the like are flat lists, in which `head` numbers and then the costs repeat.
template <typename Visit>
void for_each_record(const JsonValue* json, std::size_t head, std::size_t events, Visit visit) {
  if (json == nullptr) return;
  Numbers numbers = json->integers();
  if (numbers.size() % (head + events) != 0) {
    throw Error(fmt::format("\"{}\" must hold groups of {} numbers", json->key(), head + events));
  }
  for (; !numbers.empty(); numbers = numbers.subspan(head + events)) {
    Costs costs;
    set_costs(costs, 0, numbers.subspan(head, events));
    visit(numbers, std::move(costs));
  }
}

template <typename Record, typename Make>
std::vector<Record> read_records(const JsonValue* json, std::size_t events, Make make) {
  std::vector<Record> records;
  if (json != nullptr) records.reserve(json->integers().size() / (2 + events));
  for_each_record(json, 2, events, [&](Numbers head, Costs costs) {
    records.push_back(make(head[0], head[1], std::move(costs)));
  });
  return records;
}

void read_sites(const JsonValue& json, const Profile& profile, const ImpliedSites& implied,
                std::size_t function_count, Profile::Function& function) {
  const std::size_t events = profile.events.size();
  Cost frame = 0;
  const auto step = [&](Cost distance) {
    frame = checked_sum(frame, distance);
    return checked_index(frame, profile.frames.size(), "sites");
  };
  if (const JsonValue* sites = json.find("sites")) {
    for_each_record(sites, 1, events, [&](Numbers head, Costs costs) {
      function.sites.push_back({.frame = step(head[0]), .cost = std::move(costs)});
    });
    for (Profile::Site& site : implied.beside(function.sites, function)) {
      function.sites.push_back(std::move(site));
    }
    Costs sum;
    for (const Profile::Site& site : function.sites) sum += site.cost;
    if (sum != function.self) {
      throw Error(fmt::format("the \"sites\" of {} do not add up to its \"self\"", function.name));
    }
  }
  frame = 0;
  for_each_record(json.find("call_sites"), 3, events, [&](Numbers head, Costs costs) {
    function.sites.push_back({step(head[0]), checked_index(head[1], function_count, "call_sites"),
                              in_range(false, head[2]), std::move(costs)});
  });
  sort_sites(function.sites);
  for_each_record(json.find("cost_by_text"), 2, 0, [&](Numbers head, const Costs& /*none*/) {
    const auto hash = checked_index(head[0], std::size_t{1} << 16U, "cost_by_text");
    function.cost_by_text[static_cast<std::uint16_t>(hash)] = in_range(false, head[1]);
  });
  const JsonValue* const instructions = json.find("instructions");
  if (instructions == nullptr) return;
  const std::vector<std::string> texts = json.at("instruction_texts").texts();
  for_each_record(instructions, 3, events, [&](Numbers head, Costs costs) {
    function.instructions.push_back(
        {static_cast<std::uint64_t>(head[0]),
         texts[checked_index(std::ssize(function.instructions), texts.size(), "instructions")],
         {checked_index(head[1], profile.files.size(), "instructions"),
          checked_index(head[2], line_numbers, "instructions"), std::move(costs)}});
  });
}

Profile::Source read_source(const JsonValue& json, const Profile& profile) {
  Profile::Source source{checked_index(read_cost(json.at("file")), profile.files.size(), "file"),
                         json.at("digest").text()};
  if (const JsonValue* text = json.find("text")) source.text = text->text();
  for (const JsonValue& run : json.at("lines").members()) {
    std::uint32_t number =
        checked_index(parse_integer(run.key()).value_or(-1), line_numbers, "lines");
    const char* const end = run.text().data() + run.text().size();
    for (const char* at = run.text().data(); at != end; at += 4) {
      if (end - at < 4 || std::from_chars(at, at + 4, source.lines[number++], 16).ptr != at + 4) {
        throw Error("the \"lines\" of a source must have four hexadecimal digits for each line");
      }
    }
  }
  return source;
}

void read_frame_runs(Numbers numbers, Profile& profile) {
  constexpr std::size_t head = 5;
  for (Cost outer = 0; !numbers.empty();) {
    if (numbers.size() < head || numbers[4] < 0 || numbers[4] > std::ssize(numbers.subspan(head))) {
      throw Error("\"frames\" ends within a run");
    }
    outer = checked_sum(outer, numbers[0]);
    Profile::Frame frame{.file = checked_index(numbers[2], profile.files.size(), "frames"),
                         .is_own = numbers[3] != 0};
    if (outer != 0) {
      frame.outer = checked_index(outer - 1, profile.frames.size(), "frames");
      frame.name = checked_index(numbers[1], profile.inlined_names.size(), "frames");
    }
    const Numbers steps = numbers.subspan(head, static_cast<std::size_t>(numbers[4]));
    for (const Cost step : steps) {
      frame.line = checked_index(checked_sum(frame.line, step), line_numbers, "frames");
      profile.frames.push_back(frame);
    }
    numbers = numbers.subspan(head + steps.size());
  }
}

void read_frames(const JsonValue& json, Profile& profile) {
  if (const JsonValue* names = json.find("inlined_names")) {
    profile.inlined_names = names->texts();
    profile.knows_inlining = true;
  }
  if (const JsonValue* frames = json.find("frames")) read_frame_runs(frames->integers(), profile);
  if (const JsonValue* sources = json.find("sources")) {
    for (const JsonValue& source : sources->items()) {
      profile.sources.push_back(read_source(source, profile));
    }
  }
  if (const JsonValue* objects = json.find("system_objects")) {
    for (const std::string& object : objects->texts()) profile.system_objects.insert(object);
  }
}

Profile::Function read_function(const JsonValue& json, const Profile& profile,
                                const ImpliedSites& implied, std::size_t function_count) {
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
                             checked_index(number, line_numbers, "lines"), std::move(costs)};
      });
  if (!function.lines.empty() && sum != function.self) {
    throw Error(fmt::format("the \"lines\" of {} do not add up to its \"self\"", function.name));
  }
  read_sites(json, profile, implied, function_count, function);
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

  read_frames(json, profile);
  const ImpliedSites implied(profile);
  const std::vector<JsonValue>& functions = json.at("functions").items();
  std::set<std::string_view> objects{""};
  for (const JsonValue& function : functions) objects.insert(object_of(function));
  profile.objects.assign(objects.begin(), objects.end());
  profile.functions.reserve(functions.size());
  for (const JsonValue& function : functions) {
    const auto object =
        std::ranges::lower_bound(profile.objects, object_of(function)) - profile.objects.begin();
    profile.functions.push_back(read_function(function, profile, implied, functions.size()));
    profile.functions.back().object = static_cast<std::uint32_t>(object);
  }
  link_named_callees(profile, functions);
  sort_functions(profile, [](const Profile::Function& a, const Profile::Function& b) {
    return a.self[0] > b.self[0];
  });
  return profile;
}

}  // namespace tallygrind::detail
