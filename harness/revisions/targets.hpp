#pragma once

#include <optional>
#include <string>
#include <vector>

/// Today's build command may name targets that an older commit does not have yet.
namespace tallygrind::detail {

struct UnknownTarget {
  std::string name;
  /// The command without it.
  std::string rest;
};

/// A word of `script` that its build tool says, in `log`, is no target.
std::optional<UnknownTarget> unknown_target(const std::string& script, std::string_view log);

/// The words of a measuring command that are neither options nor likely to be their values.
std::vector<std::string> programs_in(const std::vector<std::string>& measure);

/// Whether each program that a measuring command names has the name of one of the `targets`.
bool measures_only(const std::vector<std::string>& measure,
                   const std::vector<std::string>& targets);

}  // namespace tallygrind::detail
