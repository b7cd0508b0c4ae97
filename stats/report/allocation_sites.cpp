#include "stats/report/allocation_sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/sites.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/report/flame.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// A line and its function.
using Place = std::pair<std::string, std::string>;

std::map<Place, Costs> costs_by_place(const Profile& profile,
                                      const std::vector<std::string>& noise) {
  std::map<Place, Costs> places;
  std::vector<bool> is_covered(profile.functions.size());
  std::vector<std::uint32_t> called;
  for (const Profile::Function& function : profile.functions) {
    for (const Profile::Site& site : function.sites) {
      const Profile::Frame* const frame = own_frame(profile, site.frame);
      if (site.callee && !profile.functions[*site.callee].sites.empty()) continue;
      if (site.callee) called.push_back(*site.callee);
      const bool has_line = frame != nullptr && frame->line != 0;
      places[{
          has_line ? fmt::format("{}:{}", file_name(profile.files[frame->file]), frame->line) : "",
          has_line && frame->outer ? profile.inlined_names[frame->name]
                                   : standard_name(function.name)}] += site.cost;
    }
  }
  // Code that no line of the user's leads to stands for itself.
  while (!called.empty()) {
    const std::uint32_t callee = called.back();
    called.pop_back();
    if (is_covered[callee]) continue;
    is_covered[callee] = true;
    for (const Profile::Call& call : profile.functions[callee].callees) {
      called.push_back(call.callee);
    }
  }
  for (std::size_t i = 0; i < profile.functions.size(); ++i) {
    const Profile::Function& function = profile.functions[i];
    if (function.sites.empty() && !is_covered[i] &&
        !is_noise(function.name, profile.objects[function.object], noise)) {
      places[{"", frame_label({standard_name(function.name), profile.objects[function.object]})}] +=
          function.self;
    }
  }
  return places;
}

}  // namespace

Table allocation_sites(const CallgrindStats& stats, std::size_t top) {
  const std::optional<std::size_t> count = stats.profile.find_event(allocations_event);
  const std::optional<std::size_t> bytes = stats.profile.find_event(allocated_bytes_event);
  if (!count || !bytes) return {};
  std::map<Place, Costs> places = costs_by_place(stats.profile, stats.noise);
  for (const auto& [place, of_loop] : costs_by_place(stats.baseline_profile, stats.noise)) {
    for (const std::size_t event : {*count, *bytes}) {
      places[place].set(event, places[place][event] - of_loop[event]);
    }
  }
  std::vector<std::pair<Place, Costs>> sites(places.begin(), places.end());
  std::erase_if(sites, [&](const auto& site) { return site.second[*count] <= 0; });
  std::ranges::stable_sort(sites, std::greater(), [&](const auto& site) {
    return std::pair(site.second[*count], site.second[*bytes]);
  });
  Table table{{{"Allocations"},
               {"Bytes"},
               {"Line", Table::Align::left},
               {"Function (per iteration)", Table::Align::name}}};
  const auto each = [&](Cost cost) {
    return amount(static_cast<double>(cost) / static_cast<double>(stats.number));
  };
  for (const auto& [place, costs] : sites) {
    if (table.rows.size() == top) {
      if (top != 0) {
        table.rows.push_back({"", "", "", fmt::format("({} more)", sites.size() - top)});
      }
      break;
    }
    table.rows.push_back(
        {each(costs[*count]), each(costs[*bytes]), place.first, short_name(place.second, 70)});
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace tallygrind::detail
