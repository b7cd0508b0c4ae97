#pragma once

#include <string>
#include <vector>

#include "stats/report/subjects.hpp"

namespace tallygrind::detail {

struct AnnotationOptions {
  /// Globs. Without any, the `top` functions that cost or changed most, the user's own first.
  std::vector<std::string> functions{};
  std::size_t top = 5;
  bool shows_instructions = false;
};

/// The source or the instructions of each subject's functions, with their costs. Throws if there
/// is nothing to show.
std::string annotation(const std::vector<Subject>& subjects, const AnnotationOptions& options);

}  // namespace tallygrind::detail
