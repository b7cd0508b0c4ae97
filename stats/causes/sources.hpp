#pragma once

#include <functional>

#include "stats/causes/patch.hpp"

namespace tallygrind::detail {

/// The files of the new revision. The first are those of a patch, and the others are read as they
/// are needed.
class Sources {
 public:
  using Read = std::function<std::string(const std::string& path)>;
  /// `paths` are those of all the files, from the top of the repository.
  Sources(const Patch& changes, std::set<std::string> paths, Read read);

  /// A statement, or the head of a function.
  struct Spot {
    std::uint32_t file = 0;
    std::uint32_t statement = 0;
    auto operator<=>(const Spot&) const = default;
  };

  /// The file that a path in one side's profile stands for: the one that has most of its end.
  std::optional<std::uint32_t> file_for(std::size_t side, std::string_view path);
  /// How many files have been read.
  std::size_t size() const { return patch.files().size() + unchanged_.size(); }
  const std::string& path(std::size_t side, std::uint32_t file) const;
  const Outline& outline(std::size_t side, std::uint32_t file) const;
  const Outline& outline(std::uint32_t file) const { return outline(1, file); }
  bool is_changed(std::uint32_t file) const { return file < patch.files().size(); }

  const Outline::Statement& operator[](Spot spot) const {
    return outline(spot.file).statements[spot.statement];
  }
  /// Where a line of either side is now. An edited line of the old side is nowhere.
  std::optional<Patch::Line> line_now(std::size_t side, Patch::Line line) const;
  std::optional<Spot> spot_at(Patch::Line line) const;
  /// The function that a line of either side is in, if that is still there.
  std::optional<Spot> function_at(std::size_t side, Patch::Line line) const;

  const Patch& patch;
  /// By file, where its old text is a stand-in: the number there of each line that was measured.
  using Renumbering = std::map<std::uint32_t, std::uint32_t>;
  std::map<std::uint32_t, Renumbering> old_numbers;
  /// The patch has only some of the files.
  bool may_lack_edits = false;

 private:
  std::set<std::string> paths_;
  Read read_;
  BothSides<std::map<std::string, std::uint32_t, std::less<>>> known_;
  std::deque<Outline> unchanged_;
  std::vector<std::string> unchanged_paths_;
};

}  // namespace tallygrind::detail
