#pragma once

#include <map>
#include <optional>
#include <set>

#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// Where the old side's source lines are on the new side, going by their text. Files are indexes
/// into each side's profile.
class LineMap {
 public:
  explicit LineMap(const Sides& sides);

  struct Place {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    /// For a line that is gone, its old number. It stood after `line`.
    std::uint32_t removed = 0;
    auto operator<=>(const Place&) const = default;
  };

  /// Nothing if the new side lacks the file. Unless that `is_known`, the line stays where it was.
  std::optional<Place> find(std::uint32_t old_file, std::uint32_t old_line) const;

  /// Whether both sides recorded the text of a new file.
  bool is_known(std::uint32_t file) const { return edits_.contains(file); }
  /// Its lines that were added, changed or removed.
  const std::set<Place>& edits(std::uint32_t file) const { return edits_.at(file).places; }

  /// Without the folders in which the two builds differ.
  const std::string& name(std::uint32_t file) const { return names_[file]; }

 private:
  using Matches = std::map<std::uint32_t, std::uint32_t>;
  struct Edits {
    Matches matches{};
    std::set<Place> places{};
  };

  static Edits compare(const Profile::Source& before, const Profile::Source& after);

  std::vector<std::string> names_;
  std::vector<std::optional<std::uint32_t>> new_files_;
  std::map<std::uint32_t, Edits> edits_;
};

}  // namespace tallygrind::detail
