#pragma once

#include <deque>
#include <functional>
#include <span>
#include <tallygrind/profile.hpp>

#include "stats/profile/name_table.hpp"
#include "stats/profile/site_table.hpp"

namespace tallygrind::detail {

/// Gathers costs in any order and with repeats; gives a `Profile` in its one canonical order.
class ProfileBuilder {
 public:
  static constexpr std::size_t max_events = 64;
  /// Object and file 0 are the unknown ones.
  ProfileBuilder();

  std::size_t event(std::string_view name);
  std::uint32_t object(std::string_view path);
  std::uint32_t file(std::string_view path);
  std::uint32_t name(std::string_view text) { return names_.intern(text); }
  const std::string& name_text(std::uint32_t name) const { return names_[name]; }
  std::uint32_t function(std::uint32_t name, std::uint32_t object);

  /// The first known file wins.
  void define_in(std::uint32_t function, std::uint32_t file);
  void add_line(std::uint32_t function, Profile::Line&& line) {
    select(function);
    pending_lines_.push_back(std::move(line));
  }
  void add_line(std::uint32_t function, std::uint32_t file, std::uint32_t number,
                std::span<const Cost> costs) {
    select(function);
    if (pending_lines_.empty() || pending_lines_.back().number != number ||
        pending_lines_.back().file != file) {
      pending_lines_.push_back({file, number});
    }
    pending_lines_.back().self.add(costs);
  }
  void add_call(std::uint32_t function, Profile::Call call);

  /// Adds the lines of another profile's function. `files` gives our index for each of its files.
  void add_self(std::uint32_t function, const Profile::Function& from,
                const std::vector<std::uint32_t>& files);
  /// Our index for each of the profile's files.
  std::vector<std::uint32_t> files_of(const Profile& profile);
  /// Adds all of `profile`, which must have our events, matching the rest by name.
  void add(const Profile& profile);

  SiteTable& sites() { return sites_; }

  /// Where each of ours stands in the finished profile.
  struct Positions {
    std::vector<std::uint32_t> functions;
    std::vector<std::uint32_t> files;
  };
  Profile finish(Positions* positions = nullptr) &&;

 private:
  struct Entry {
    std::uint32_t name = 0;
    std::uint32_t object = 0;
    std::uint32_t file = 0;
    std::uint32_t next_of_name = no_index;
    std::size_t size_when_merged = 0;
    std::vector<Profile::Call> callees{};
    std::vector<Profile::Line> lines{};
  };

  void select(std::uint32_t function) {
    if (function != selected_) flush();
    selected_ = function;
  }
  void flush();
  std::vector<std::uint32_t> costliest_first() const;

  std::vector<std::string> events_;
  NameTable names_;
  NameTable objects_;
  NameTable files_;
  std::vector<std::uint32_t> first_of_name_;
  std::deque<Entry> entries_;
  SiteTable sites_;
  // Costs come function by function. Merging each run before storing it keeps memory small.
  std::uint32_t selected_ = no_index;
  std::vector<Profile::Call> pending_calls_;
  std::vector<Profile::Line> pending_lines_;
};

}  // namespace tallygrind::detail
