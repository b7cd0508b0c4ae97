#pragma once

#include <deque>
#include <map>

#include "stats/causes/outline.hpp"
#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// Lines from `first` to before `end`, counting from 0.
struct LineRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  bool holds(std::uint32_t line) const { return first <= line && line < end; }
};

/// A file that differs between two revisions.
struct FileChange {
  /// A side that lacks it has the other's.
  BothSides<std::string> paths{};
  BothSides<std::string> texts{};
  std::vector<BothSides<LineRange>> hunks{};
  /// It came or went, or is no text, and so can only be applied as a whole.
  bool is_whole = false;
  /// If not, the old lines of its hunks are stand-ins.
  bool knows_old_text = true;
};

/// The edits between two revisions that can change what the code does. Comments, docstrings, white
/// space and the renaming of something that the code declares are none.
class Patch {
 public:
  explicit Patch(std::vector<FileChange> changes);

  struct File {
    explicit File(FileChange change);
    const Outline& side(std::size_t index) const { return index == 0 ? before : after; }

    BothSides<std::string> paths;
    std::vector<BothSides<LineRange>> hunks;
    bool is_whole;
    bool knows_old_text;
    Outline before;
    Outline after;
    /// By old line: the new one that has the same code, if any has.
    std::vector<std::optional<std::uint32_t>> kept{};
    /// By old line of a function's head: the old and new names of its locals.
    std::map<std::uint32_t, std::map<std::string_view, std::string_view>> renamed_locals{};
  };
  struct Edit {
    std::uint32_t file = 0;
    BothSides<LineRange> lines{};
  };
  struct Line {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    auto operator<=>(const Line&) const = default;
  };

  const std::deque<File>& files() const { return files_; }
  /// By file, and then in order.
  const std::vector<Edit>& edits() const { return edits_; }
  std::optional<std::uint32_t> edit_at(std::size_t side, Line line) const;
  /// With today's names.
  Tokens old_tokens(std::uint32_t file, LineRange lines) const;
  /// Where an old line is now, even if an edit has moved it.
  std::optional<Line> find(Line old_line) const;

  /// The new text of a file that is not whole, with only some of its edits.
  std::string text_with(std::uint32_t file, const std::set<std::uint32_t>& applied) const;

 private:
  std::string_view new_name(const File& file, std::uint32_t old_line, std::string_view token) const;
  std::string code_of(std::uint32_t file, std::size_t side, std::uint32_t line) const;
  void find_renamings(File& file, const BothSides<LineRange>& hunk);
  void add_edits(std::uint32_t file, const BothSides<LineRange>& hunk);
  void add_edit(std::uint32_t file, BothSides<LineRange> lines);
  void find_moves();

  std::deque<File> files_;
  std::vector<Edit> edits_;
  std::map<std::string_view, std::string_view> renamed_;
  std::map<Line, Line> moves_;
};

}  // namespace tallygrind::detail
