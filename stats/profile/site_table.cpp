#include "stats/profile/site_table.hpp"

#include <algorithm>

#include "stats/profile/checked_sum.hpp"
#include "stats/profile/sort_and_merge.hpp"

namespace tallygrind::detail {
namespace {

/// Puts the lines of each inlined call together and in order, which a result file can write
/// briefly. Gives the new index of each frame.
std::vector<std::uint32_t> sort_frames(std::vector<Profile::Frame>& frames) {
  std::map<std::optional<std::uint32_t>, std::vector<std::uint32_t>> within;
  for (std::uint32_t i = 0; i < frames.size(); ++i) within[frames[i].outer].push_back(i);
  std::vector<std::uint32_t> order;
  const auto add_within = [&](std::optional<std::uint32_t> outer) {
    std::vector<std::uint32_t>& inner = within[outer];
    std::ranges::stable_sort(inner, {}, [&](std::uint32_t i) { return frames[i]; });
    order.insert(order.end(), inner.begin(), inner.end());
  };
  add_within(std::nullopt);
  for (std::size_t next = 0; next < frames.size(); ++next) add_within(order[next]);
  std::vector<std::uint32_t> moved_to(frames.size());
  std::vector<Profile::Frame> sorted;
  sorted.reserve(frames.size());
  for (const std::uint32_t index : order) {
    moved_to[index] = static_cast<std::uint32_t>(sorted.size());
    Profile::Frame& frame = sorted.emplace_back(frames[index]);
    if (frame.outer) frame.outer = moved_to[*frame.outer];
  }
  frames = std::move(sorted);
  return moved_to;
}

/// Where functions were merged, some may have had no sites, and the calls between them are gone.
void fit_sites(Profile& profile, Profile::Function& function) {
  std::map<std::optional<std::uint32_t>, Profile::Site> unplaced;
  if (profile.knows_inlining) unplaced[std::nullopt].cost = function.self;
  for (const auto& [callee, count, cost] : function.callees) {
    unplaced[callee] = {0, callee, count, cost};
  }
  std::erase_if(function.sites,
                [&](const Profile::Site& site) { return !unplaced.contains(site.callee); });
  for (const Profile::Site& site : function.sites) {
    Profile::Site& rest = unplaced[site.callee];
    rest.count -= site.count;
    subtract(rest.cost, site.cost);
  }
  for (auto& [callee, rest] : unplaced) {
    if (rest.cost.is_zero()) continue;
    const auto nowhere = std::ranges::find(profile.frames, Profile::Frame());
    rest.frame = static_cast<std::uint32_t>(nowhere - profile.frames.begin());
    if (nowhere == profile.frames.end()) profile.frames.emplace_back();
    function.sites.push_back(rest);
  }
  sort_sites(function.sites);
}

}  // namespace

std::uint32_t SiteTable::frame(const Profile::Frame& frame) {
  const auto [known, is_new] =
      frame_indexes_.try_emplace(frame, static_cast<std::uint32_t>(frames_.size()));
  if (is_new) frames_.push_back(frame);
  return known->second;
}

void SiteTable::add(std::uint32_t function, const Profile::Site& site) {
  std::vector<Profile::Site>& sites = sites_[function];
  if (sites.empty() || sites.back().frame != site.frame || sites.back().callee != site.callee) {
    sites.push_back(site);
    return;
  }
  sites.back().count = checked_sum(sites.back().count, site.count);
  sites.back().cost += site.cost;
}

void SiteTable::add(const Profile& profile, const std::vector<std::uint32_t>& functions,
                    const std::vector<std::uint32_t>& files) {
  std::vector<std::uint32_t> frames;
  frames.reserve(profile.frames.size());
  for (Profile::Frame added : profile.frames) {
    if (added.outer) {
      added.outer = frames[*added.outer];
      added.name = inlined_name(profile.inlined_names[added.name]);
    }
    added.file = files[added.file];
    frames.push_back(frame(added));
  }
  for (std::size_t i = 0; i < functions.size(); ++i) {
    if (functions[i] == no_index) continue;
    for (Profile::Instruction added : profile.functions[i].instructions) {
      added.line.file = files[added.line.file];
      const auto [known, is_new] = instructions_[functions[i]].try_emplace(added.address, added);
      if (!is_new) known->second.line.self += added.line.self;
    }
    for (Profile::Site site : profile.functions[i].sites) {
      site.frame = frames[site.frame];
      if (site.callee) site.callee = functions[*site.callee];
      if (site.callee != no_index) add(functions[i], site);
    }
    for (const auto& [text, cost] : profile.functions[i].cost_by_text) {
      Cost& sum = costs_by_text_[functions[i]][text];
      sum = checked_sum(sum, cost);
    }
  }
  add_sources(profile, files);
}

void SiteTable::add_sources(const Profile& profile, const std::vector<std::uint32_t>& files) {
  for (const Profile::Source& source : profile.sources) {
    Profile::Source& ours = sources_[files[source.file]];
    ours.digest = source.digest;
    ours.text = source.text;
    ours.lines.insert(source.lines.begin(), source.lines.end());
  }
  system_objects_.insert(profile.system_objects.begin(), profile.system_objects.end());
  knows_inlining_ = knows_inlining_ || profile.knows_inlining;
}

void SiteTable::move_into(Profile& profile, const std::vector<std::uint32_t>& functions,
                          const std::vector<std::uint32_t>& files) && {
  profile.knows_inlining = knows_inlining_;
  profile.inlined_names = std::move(names_).release();
  profile.frames = std::move(frames_);
  for (Profile::Frame& frame : profile.frames) frame.file = files[frame.file];
  const std::vector<std::uint32_t> frames = sort_frames(profile.frames);
  for (auto& [function, sites] : sites_) {
    for (Profile::Site& site : sites) {
      site.frame = frames[site.frame];
      if (site.callee) site.callee = functions[*site.callee];
    }
    Profile::Function& placed = profile.functions[functions[function]];
    placed.sites = std::move(sites);
    fit_sites(profile, placed);
  }
  for (auto& [function, costs] : costs_by_text_) {
    profile.functions[functions[function]].cost_by_text = std::move(costs);
  }
  for (auto& [function, instructions] : instructions_) {
    for (auto& [address, instruction] : instructions) {
      instruction.line.file = files[instruction.line.file];
      profile.functions[functions[function]].instructions.push_back(std::move(instruction));
    }
  }
  for (auto& [file, source] : sources_) {
    source.file = files[file];
    profile.sources.push_back(std::move(source));
  }
  std::ranges::sort(profile.sources, {}, &Profile::Source::file);
  profile.system_objects.merge(system_objects_);
}

void subtract(Costs& costs, const Costs& part) {
  for (std::size_t event = 0; event < part.size(); ++event) {
    costs.set(event, checked_sum(costs[event], -part[event]));
  }
}

void sort_sites(std::vector<Profile::Site>& sites) {
  const auto key = [](const Profile::Site& site) { return std::pair(site.frame, site.callee); };
  sort_and_merge(sites, key, [](Profile::Site& sum, const Profile::Site& site) {
    sum.count = checked_sum(sum.count, site.count);
    sum.cost += site.cost;
  });
}

}  // namespace tallygrind::detail
