#pragma once

#include <optional>
#include <tallygrind/info.hpp>

#include "collector/child/status.hpp"

namespace tallygrind::google_benchmark {

/// A case as the library has it. The parts of its name are kept apart, so that no argument can be
/// taken for an option.
struct Instance {
  std::string family{};
  /// Such as "8/rows:4".
  std::string arguments{};
  /// As the library writes them, such as "threads:2" and "process_time/manual_time".
  std::vector<std::string> options{};
  int round = 0;
  /// How many cases of its round have its name, and which of them it is.
  int twins = 1;
  int twin = 0;

  std::string name() const;
  std::optional<std::string_view> option(std::string_view start) const;
  bool has_manual_time() const;
  /// "8/rows:4" with "threads:2" gives arg0, rows and threads.
  std::vector<std::pair<std::string, std::string>> parameters() const;
};

/// The cases of every round that was listed.
std::vector<Instance> instances_in(const detail::ChildStatus& listing);

}  // namespace tallygrind::google_benchmark
