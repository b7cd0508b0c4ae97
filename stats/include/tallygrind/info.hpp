#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tallygrind {

/// The conditions of a measurement, such as "compiler", "flags", "libc", "valgrind" and "cpu".
using Context = std::map<std::string, std::string>;

/// What was measured, under which conditions, and what to be wary of.
struct Info {
  std::string name{};
  /// False when the name was made up from the statement or the command.
  bool named = true;
  std::string stmt{};
  std::string setup{};
  int threads = 1;
  /// Names and values, in order. Tables can be pivoted on them.
  std::vector<std::pair<std::string, std::string>> parameters{};
  std::vector<std::string> tags{};
  /// Processed in one iteration; 0 if not declared.
  std::int64_t bytes = 0;
  std::int64_t items = 0;
  Context context{};
  std::vector<std::string> warnings{};
  bool operator==(const Info&) const = default;
};

}  // namespace tallygrind
