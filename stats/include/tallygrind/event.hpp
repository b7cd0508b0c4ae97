#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tallygrind {

/// How much worse a figure may get. With both parts set, passing either breaks it; with neither,
/// nothing does.
struct Limit {
  std::optional<double> percent{};
  /// Per iteration, in the figure's own unit; for time, nanoseconds.
  std::optional<double> absolute{};

  /// "2%", "50" or "none". Throws `UsageError`.
  static Limit parse(std::string_view text);
  bool is_set() const { return percent || absolute; }
  bool operator==(const Limit&) const = default;
};

/// Something that a profile counts.
struct Event {
  /// Such as "D1mr", "L1 read misses" and "misses". The unit is empty if it is unknown.
  std::string name{};
  std::string label{};
  std::string unit{};
  bool is_better_higher = false;
  /// What the gate applies unless it is given another limit.
  Limit default_limit{};
  bool operator==(const Event&) const = default;
};

}  // namespace tallygrind
