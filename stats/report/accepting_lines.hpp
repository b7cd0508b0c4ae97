#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// The lines of a commit's message that would accept all that fails.
struct AcceptingLines {
  std::vector<std::string> lines{};
  /// Patterns stand for several benchmarks, with the largest of their bounds.
  bool is_loose = false;
};

/// As tight as `most` lines can be.
AcceptingLines accepting_lines(const Comparison& comparison, std::size_t most);

}  // namespace tallygrind::detail
