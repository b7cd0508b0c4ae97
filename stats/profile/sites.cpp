#include "stats/profile/sites.hpp"

#include <algorithm>

#include "stats/profile/builder.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::vector<std::uint32_t> in_order(std::size_t size) {
  std::vector<std::uint32_t> indexes(size);
  for (std::uint32_t i = 0; i < size; ++i) indexes[i] = i;
  return indexes;
}

class Locator {
 public:
  Locator(Profile& profile, const Code& code, const FindInlining& find_inlining)
      : profile_(profile), code_(code), find_inlining_(find_inlining) {
    for (std::uint32_t i = 0; i < profile.files.size(); ++i) note_file(i);
    for (const std::string& path : code.object_paths) {
      is_system_.push_back(is_system_object_path(path));
      if (is_system_.back()) profile.system_objects.insert(standard_object(file_name(path)));
    }
  }

  void run() && {
    std::vector<Found> found;
    for (const Code::Instruction& instruction : code_.instructions) {
      if (is_system_[instruction.place.object]) continue;
      found.push_back({instruction.place, chain_at(instruction.place), {.cost = instruction.self}});
    }
    for (const auto& [place, call, target] : code_.calls) {
      if (is_system_[place.object]) continue;
      found.push_back({place, chain_at(place), {0, call.callee, call.count, call.inclusive}});
    }
    std::vector<bool> has_own_code(profile_.functions.size());
    for (const Found& one : found) {
      if (std::ranges::any_of(*one.chain, &Level::is_own)) has_own_code[one.place.function] = true;
    }
    SiteTable table;
    std::map<const Chain*, std::uint32_t> frames;
    for (Found& one : found) {
      if (!has_own_code[one.place.function]) continue;
      const auto [known, is_new] = frames.try_emplace(one.chain);
      if (is_new) known->second = frame_of(*one.chain, table);
      one.site.frame = known->second;
      table.add(one.place.function, one.site);
    }
    if (find_inlining_ && !frames.empty()) table.note_inlining_known();
    std::move(table).move_into(profile_, in_order(profile_.functions.size()),
                               in_order(profile_.files.size()));
  }

 private:
  /// A function and the line that it is at. The first of a chain is the one that was not inlined.
  struct Level {
    const InlinedCall* call = nullptr;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    bool is_own = false;
  };
  using Chain = std::vector<Level>;
  struct Found {
    Code::Place place;
    const Chain* chain;
    Profile::Site site;
  };

  void note_file(std::uint32_t file) {
    const std::string path = normal_path(profile_.files[file]);
    files_.try_emplace(path, file);
    is_own_file_.push_back(file != 0 && !is_system_file(path));
  }

  std::uint32_t own_file(const std::string& path) {
    const auto [known, is_new] = own_files_.try_emplace(path, 0);
    if (!is_new || path.empty() || is_system_file(normal_path(path))) return known->second;
    if (!files_.contains(normal_path(path))) {
      profile_.files.push_back(normal_path(path));
      note_file(static_cast<std::uint32_t>(profile_.files.size() - 1));
    }
    return known->second = files_.at(normal_path(path));
  }

  const Chain* chain_at(const Code::Place& place) {
    std::vector<const InlinedCall*> calls;
    if (find_inlining_) calls = find_inlining_(code_.object_paths[place.object], place.address);
    const auto [known, is_new] = chains_.try_emplace(
        {place.function, calls.empty() ? nullptr : calls.back(), place.file, place.line});
    Chain& chain = known->second;
    if (!is_new) return &chain;
    // Where the line table and the inlined calls disagree, the line is left out.
    const auto add_level = [&](std::size_t depth, std::uint32_t file, std::uint32_t line) {
      const InlinedCall* const call = depth == 0 ? nullptr : calls[depth - 1];
      std::uint32_t home = file;
      if (call != nullptr && !call->file.empty()) home = own_file(call->file);
      if (call == nullptr && file == 0 && calls.empty()) {
        home = profile_.functions[place.function].file;
      }
      if (!is_own_file_[home]) home = 0;
      const bool has_line = home != 0 && file != 0;
      chain.push_back({call, has_line ? file : home, has_line ? line : 0, home != 0});
    };
    for (std::size_t i = 0; i < calls.size(); ++i) {
      add_level(i, own_file(calls[i]->call_file), calls[i]->call_line);
    }
    add_level(calls.size(), own_file(std::string(profile_.files[place.file])), place.line);
    return &chain;
  }

  /// Of the system's inlined functions, keeps the one that the innermost own function called.
  static std::uint32_t frame_of(const Chain& chain, SiteTable& table) {
    std::size_t own_end = chain.size();
    while (own_end > 0 && !chain[own_end - 1].is_own) --own_end;
    std::optional<std::uint32_t> outer;
    for (std::size_t i = 0; i < chain.size(); ++i) {
      const Level& level = chain[i];
      if (i != 0 && !level.is_own && i != own_end) continue;
      outer = table.frame({outer, outer ? table.inlined_name(level.call->name) : 0, level.file,
                           level.line, level.is_own});
    }
    return outer.value_or(0);
  }

  Profile& profile_;
  const Code& code_;
  const FindInlining& find_inlining_;
  std::vector<bool> is_system_;
  std::vector<bool> is_own_file_;
  std::map<std::string, std::uint32_t> files_;
  std::map<std::string, std::uint32_t> own_files_;
  std::map<std::tuple<std::uint32_t, const InlinedCall*, std::uint32_t, std::uint32_t>, Chain>
      chains_;
};

std::string unqualified(const std::string& name) {
  const std::string bare = bare_name(name);
  const std::size_t colons = bare.rfind("::");
  return colons == std::string::npos ? bare : bare.substr(colons + 2);
}

}  // namespace

void add_sites(Profile& profile, const Code& code, const FindInlining& find_inlining) {
  Locator(profile, code, find_inlining).run();
}

const Profile::Frame* own_frame(const Profile& profile, std::uint32_t frame) {
  for (std::optional index = frame; index; index = profile.frames[*index].outer) {
    if (profile.frames[*index].is_own) return &profile.frames[*index];
  }
  return nullptr;
}

ImpliedSites::ImpliedSites(const Profile& profile) : profile_(profile) {
  for (std::uint32_t i = 0; i < profile.frames.size() && profile.knows_inlining; ++i) {
    const Profile::Frame& frame = profile.frames[i];
    if (!frame.outer && frame.is_own && frame.line != 0) frames_[{frame.file, frame.line}] = i;
  }
}

std::vector<Profile::Site> ImpliedSites::beside(const std::vector<Profile::Site>& written,
                                                const Profile::Function& function) const {
  Costs sum;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Costs> taken;
  for (const Profile::Site& site : written) {
    sum += site.cost;
    taken[{profile_.frames[site.frame].file, profile_.frames[site.frame].line}] += site.cost;
  }
  std::vector<Profile::Site> implied;
  if (sum == function.self) return implied;
  for (const auto& [file, number, self] : function.lines) {
    const auto frame = frames_.find({file, number});
    if (frame == frames_.end()) continue;
    Profile::Site site{.frame = frame->second, .cost = self};
    subtract(site.cost, taken[{file, number}]);
    if (!site.cost.is_zero()) implied.push_back(std::move(site));
  }
  return implied;
}

std::map<std::uint16_t, Cost> cost_by_text(const Profile& profile,
                                           const Profile::Function& function) {
  std::map<std::uint16_t, Cost> costs = function.cost_by_text;
  // By the inlined function, if any, and the file: the first and the last line.
  std::map<std::pair<std::uint32_t, const Profile::Source*>, std::set<std::uint32_t>> spans;
  for (const Profile::Site& site : function.sites) {
    const Profile::Frame* const innermost = own_frame(profile, site.frame);
    for (std::optional index = site.frame; index; index = profile.frames[*index].outer) {
      const Profile::Frame& frame = profile.frames[*index];
      const Profile::Source* const source = source_of(profile, frame.file);
      if (source == nullptr || !source->lines.contains(frame.line)) continue;
      spans[{frame.outer ? frame.name : no_index, source}].insert(frame.line);
      if (&frame == innermost) costs[source->lines.at(frame.line)] += site.cost[0];
    }
  }
  for (const auto& [place, numbers] : spans) {
    const auto& lines = place.second->lines;
    std::for_each(lines.find(*numbers.begin()), lines.upper_bound(*numbers.rbegin()),
                  [&](const auto& line) { costs.try_emplace(line.second); });
  }
  costs.erase(0);
  return costs;
}

InlinedNames::InlinedNames(std::initializer_list<const Profile*> profiles) {
  if (std::ranges::all_of(profiles, [](const Profile* p) { return p->inlined_names.empty(); })) {
    return;
  }
  for (const Profile* profile : profiles) {
    for (const Profile::Function& function : profile->functions) {
      for (const Profile::Site& site : function.sites) {
        const Profile::Frame& frame = profile->frames[site.frame];
        if (frame.outer || !frame.is_own) continue;
        const std::string name = standard_name(function.name);
        const auto known = full_names_.try_emplace(
            {std::string(file_name(profile->files[frame.file])), unqualified(name)}, name);
        if (known.first->second != name) known.first->second.clear();
        break;
      }
    }
  }
}

std::string InlinedNames::of(const Profile& profile, const Profile::Frame& frame) const {
  const std::string& name = profile.inlined_names[frame.name];
  if (!frame.is_own || contains(replace_all(name, "(anonymous namespace)", ""), "(")) return name;
  const auto full =
      full_names_.find({std::string(file_name(profile.files[frame.file])), unqualified(name)});
  const bool is_same = full != full_names_.end() && !full->second.empty() &&
                       bare_name(full->second).ends_with(bare_name(name));
  return is_same ? full->second : name;
}

Profile with_inlined(const Profile& profile, const InlinedNames& names) {
  ProfileBuilder builder;
  for (const std::string& event : profile.events) builder.event(event);
  const std::vector<std::uint32_t> files = builder.files_of(profile);
  std::vector<std::uint32_t> frame_names;
  frame_names.reserve(profile.frames.size());
  for (const Profile::Frame& frame : profile.frames) {
    frame_names.push_back(frame.outer ? builder.name(names.of(profile, frame)) : 0);
  }
  std::vector<std::uint32_t> functions;
  functions.reserve(profile.functions.size());
  for (const Profile::Function& function : profile.functions) {
    functions.push_back(builder.function(builder.name(function.name),
                                         builder.object(profile.objects[function.object])));
  }
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const Profile::Function& function = profile.functions[i];
    if (function.sites.empty()) {
      builder.add_self(functions[i], function, files);
      for (const Profile::Call& call : function.callees) {
        builder.add_call(functions[i], {functions[call.callee], call.count, call.inclusive});
      }
      continue;
    }
    const std::uint32_t object = builder.object(profile.objects[function.object]);
    const auto holder = [&](std::uint32_t frame) {
      return profile.frames[frame].outer ? builder.function(frame_names[frame], object)
                                         : functions[i];
    };
    // Each frame becomes a plain line of the function that holds it.
    const auto add_at = [&](std::uint32_t index, Profile::Site site) {
      const Profile::Frame& frame = profile.frames[index];
      builder.define_in(holder(index), files[frame.file]);
      if (site.callee) {
        builder.add_call(holder(index), {*site.callee, site.count, site.cost});
      } else {
        builder.add_line(holder(index), {files[frame.file], frame.line, site.cost});
      }
      site.frame = builder.sites().frame(
          {.file = files[frame.file], .line = frame.line, .is_own = frame.is_own});
      builder.sites().add(holder(index), site);
    };
    for (Profile::Site site : function.sites) {
      if (site.callee) site.callee = functions[*site.callee];
      add_at(site.frame, site);
      std::uint32_t inner = site.frame;
      while (const auto outer = profile.frames[inner].outer) {
        add_at(*outer, {.callee = holder(inner), .cost = site.cost});
        inner = *outer;
      }
    }
  }
  builder.sites().add_sources(profile, files);
  Profile result = std::move(builder).finish();
  result.has_calls = profile.has_calls;
  return result;
}

}  // namespace tallygrind::detail
