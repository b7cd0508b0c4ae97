#pragma once

#include <map>
#include <tallygrind/profile.hpp>

#include "stats/profile/name_table.hpp"

namespace tallygrind::detail {

/// Gathers the parts of a profile that say where in the user's code its costs lie.
class SiteTable {
 public:
  std::uint32_t inlined_name(std::string_view name) { return names_.intern(name); }
  std::uint32_t frame(const Profile::Frame& frame);
  void add(std::uint32_t function, const Profile::Site& site);
  void note_inlining_known() { knows_inlining_ = true; }

  /// What the profile says of its files and objects. Our index of each file is in `files`.
  void add_sources(const Profile& profile, const std::vector<std::uint32_t>& files);

  /// All of it. Our index of each function is in `functions`: `no_index` to leave it out.
  void add(const Profile& profile, const std::vector<std::uint32_t>& functions,
           const std::vector<std::uint32_t>& files);

  /// The profile's index of each of our functions and files is in `functions` and `files`.
  void move_into(Profile& profile, const std::vector<std::uint32_t>& functions,
                 const std::vector<std::uint32_t>& files) &&;

 private:
  NameTable names_;
  std::vector<Profile::Frame> frames_;
  std::map<Profile::Frame, std::uint32_t> frame_indexes_;
  std::map<std::uint32_t, std::vector<Profile::Site>> sites_;
  std::map<std::uint32_t, std::map<std::uint16_t, Cost>> costs_by_text_;
  std::map<std::uint32_t, std::map<std::uint64_t, Profile::Instruction>> instructions_;
  std::map<std::uint32_t, Profile::Source> sources_;
  std::set<std::string> system_objects_;
  bool knows_inlining_ = false;
};

void subtract(Costs& costs, const Costs& part);

/// By frame and callee, and each pair once.
void sort_sites(std::vector<Profile::Site>& sites);

}  // namespace tallygrind::detail
