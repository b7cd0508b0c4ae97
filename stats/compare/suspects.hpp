#pragma once

#include <map>
#include <set>

#include "stats/compare/function_lines.hpp"

namespace tallygrind::detail {

/// Which functions of a tally are the user's own, and which lines of those were edited.
class Suspects {
 public:
  Suspects(const Tally& functions, const std::string& event);

  enum class Edits : char { unknown, none, some };
  struct Text {
    FunctionLines::Lines lines{};
    Edits edits = Edits::unknown;
  };

  bool is_own(std::uint32_t entry);
  /// Against a baseline file, a line's old self cost is all that its text cost there.
  const Text& text_of(std::uint32_t entry);
  /// False if no function's edits are known.
  bool knows_edits() const { return knows_edits_; }
  bool has_old_lines() const { return old_texts_.empty(); }

  const std::string& file_name(std::uint32_t file) const { return lines_.map().name(file); }

 private:
  bool is_in_system_object(const std::string& object) const;
  void compare_with_baseline(std::uint32_t entry, Text& text) const;

  const Tally& tally_;
  bool is_first_event_;
  FunctionLines lines_;
  bool knows_edits_ = false;
  /// For a baseline file: the hashes of all its lines, and of all the new side's.
  std::map<std::uint16_t, Cost> old_texts_;
  std::set<std::uint16_t> new_texts_;
  std::map<std::uint32_t, Text> texts_;
};

}  // namespace tallygrind::detail
