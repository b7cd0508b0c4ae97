#include "stats/result/json_sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "stats/profile/site_table.hpp"

namespace tallygrind::detail {
namespace {

/// Each frame index is written as its distance from the one before.
class Steps {
 public:
  std::int64_t to(std::int64_t index) { return index - std::exchange(last_, index); }

 private:
  std::int64_t last_ = 0;
};

std::vector<Profile::Site> self_sites_to_write(const Profile& profile,
                                               const Profile::Function& function,
                                               const ImpliedSites& implied) {
  std::vector<Profile::Site> all = function.sites;
  std::erase_if(all, [](const Profile::Site& site) { return site.callee.has_value(); });
  std::vector<Profile::Site> written = all;
  std::erase_if(written, [&](const Profile::Site& site) {
    const Profile::Frame& frame = profile.frames[site.frame];
    return !frame.outer && frame.is_own && frame.line != 0;
  });
  std::vector<Profile::Site> read_back = implied.beside(written, function);
  read_back.insert(read_back.end(), written.begin(), written.end());
  sort_sites(read_back);
  return read_back == all ? written : all;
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

void add_sites_json(Json& json, const Profile& profile, const Profile::Function& function,
                    const ImpliedSites& implied) {
  const std::size_t events = profile.events.size();
  if (!function.sites.empty() && profile.knows_inlining) {
    Json& list = json["sites"] = Json::array();
    Steps steps;
    for (const Profile::Site& site : self_sites_to_write(profile, function, implied)) {
      append_record(list, {steps.to(site.frame)}, site.cost, events);
    }
  }
  Steps steps;
  for (const Profile::Site& site : function.sites) {
    if (!site.callee) continue;
    append_record(json["call_sites"], {steps.to(site.frame), *site.callee, site.count}, site.cost,
                  events);
  }
  for (const auto& [address, text, line] : function.instructions) {
    json["instruction_texts"].push_back(text);
    append_record(json["instructions"], {static_cast<Cost>(address), line.file, line.number},
                  line.self, events);
  }
}

void add_frames_json(Json& json, const Profile& profile) {
  Steps outers;
  for (auto run = profile.frames.begin(); run != profile.frames.end();) {
    const auto end = std::find_if(run, profile.frames.end(), [&](Profile::Frame frame) {
      frame.line = run->line;
      return frame != *run;
    });
    Json& list = json["frames"];
    append_record(list,
                  {outers.to(run->outer ? *run->outer + 1 : 0), run->name, run->file,
                   run->is_own ? 1 : 0, end - run},
                  {}, 0);
    for (Steps lines; run != end; ++run) list.push_back(lines.to(run->line));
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
