#pragma once

#include <map>
#include <vector>

#include "stats/compare/line_map.hpp"

namespace tallygrind::detail {

/// The lines of the functions of a tally, with the old side's beside the new side's.
class FunctionLines {
 public:
  FunctionLines(const Tally& functions, const std::string& event);

  struct Line {
    BothSides<Cost> self{};
    /// By the callee's entry.
    std::map<std::uint32_t, BothSides<Cost>> calls{};
    bool is_edited = false;
    /// If the line is of a function that was inlined and has no entry: its name.
    const std::string* inlined = nullptr;
    /// Likewise, by a callee's entry: the system's inlined function that calls it.
    std::map<std::uint32_t, const std::string*> through{};

    BothSides<Cost> with_calls() const;
  };
  using Lines = std::map<LineMap::Place, Line>;

  /// Those that cost something on either side, and the edited ones among them.
  Lines of(std::uint32_t entry) const;

  std::vector<const Profile::Function*> functions_of(std::uint32_t entry, std::size_t side) const;
  const LineMap& map() const { return map_; }

 private:
  Lines of_side(std::uint32_t entry, std::size_t side) const;
  std::uint32_t guess_shift(const Lines& before, const Lines& after, std::uint32_t file) const;
  void add_edits(Lines& lines) const;

  const Tally& tally_;
  BothSides<std::size_t> events_{};
  LineMap map_;
  /// Entries and their functions, sorted.
  BothSides<std::vector<std::pair<std::uint32_t, std::uint32_t>>> functions_;
};

}  // namespace tallygrind::detail
