#include "stats/result/json_sites.hpp"

#include <fmt/format.h>

#include "stats/profile/sites.hpp"

namespace tallygrind::detail {
namespace {

std::int64_t index_json(std::optional<std::uint32_t> index) {
  return index ? std::int64_t{*index} : -1;
}

void append_record(Json& list, std::initializer_list<std::int64_t> head, const Costs& costs,
                   std::size_t events) {
  for (const std::int64_t number : head) list.push_back(number);
  for (std::size_t event = 0; event < events; ++event) list.push_back(costs[event]);
}

Json source_json(const Profile::Source& source) {
  Json json{{"file", source.file}, {"digest", source.digest}, {"lines", Json::object()}};
  if (!source.text.empty()) json["text"] = source.text;
  std::string* run = nullptr;
  std::uint32_t next = 0;
  for (const auto& [number, hash] : source.lines) {
    if (run == nullptr || number != next) {
      run = (json["lines"][std::to_string(number)] = "").get_ptr<std::string*>();
    }
    *run += fmt::format("{:04x}", hash);
    next = number + 1;
  }
  return json;
}

}  // namespace

void add_sites_json(Json& json, const Profile& profile, const Profile::Function& function) {
  const std::size_t events = profile.events.size();
  for (const Profile::Site& site : function.sites) {
    if (site.callee) {
      append_record(json["call_sites"], {site.frame, *site.callee, site.count}, site.cost, events);
    } else {
      append_record(json["sites"], {site.frame}, site.cost, events);
    }
  }
  for (const auto& [address, text, line] : function.instructions) {
    json["instruction_texts"].push_back(text);
    append_record(json["instructions"], {static_cast<Cost>(address), line.file, line.number},
                  line.self, events);
  }
}

void add_frames_json(Json& json, const Profile& profile) {
  for (const Profile::Frame& frame : profile.frames) {
    append_record(
        json["frames"],
        {index_json(frame.outer), frame.name, frame.file, frame.line, frame.is_own ? 1 : 0}, {}, 0);
  }
  if (profile.knows_inlining) json["inlined_names"] = profile.inlined_names;
  for (const Profile::Source& source : profile.sources) {
    json["sources"].push_back(source_json(source));
  }
}

void add_cost_by_text_json(Json& json, const Profile& profile, const Profile::Function& function) {
  for (const auto& [hash, cost] : cost_by_text(profile, function)) {
    append_record(json["cost_by_text"], {hash, cost}, {}, 0);
  }
}

}  // namespace tallygrind::detail
