#pragma once

#include <optional>

#include "collector/child/status.hpp"

namespace tallygrind::catch2 {

/// One run through a test case, which enters one leaf section with one value of each generator.
struct Pass {
  std::string test{};
  std::vector<std::string> tags{};
  /// How many test cases of that name, and how many passes of this one, came before it.
  int twin = 0;
  int number = 0;
  /// The test case and the deepest sections that it entered, with slashes between.
  std::string path{};
  /// Each with the path at which it stands.
  std::vector<std::string> benchmarks{};
  /// Catch2's messages, or how the process ended.
  std::optional<std::string> failure{};
  /// It began beside threads or child processes, which a fork would lose.
  bool has_leftovers = false;
  bool has_died = false;
};

/// What the hooks have reported, in order.
std::vector<Pass> passes_in(const detail::ChildStatus& status);

}  // namespace tallygrind::catch2
