#pragma once

#include "stats/compare/tally.hpp"
#include "stats/counts/requests.hpp"

namespace tallygrind::detail {

/// The part of a change in instructions that comes only from where things lie in memory: what the
/// C library's routines cost more or less, beyond the change in what was asked of them.
class Layout {
 public:
  /// It is nothing unless both sides have recorded their routines.
  Layout(const Sides& sides, const std::vector<std::string>& noise);
  Layout() = default;

  /// A routine whose cost has moved so. The figures are per iteration.
  struct Part {
    const Routine* routine;
    double layout;
    /// The rest of its change.
    double asked;
    std::set<std::string> functions;
  };

  double total() const { return total_; }
  /// What that comes to in the model's cycles, which both sides must have.
  double in_cycles(const Sides& sides) const;
  /// The largest first.
  const std::vector<Part>& parts() const { return parts_; }
  /// How much of the rise in a function's own cost can be the code's doing.
  double judged_rise(const std::string& function, double rise) const;
  /// Empty if there is nothing to say.
  std::string sentence() const;

 private:
  double total_ = 0;
  std::vector<Part> parts_;
};

}  // namespace tallygrind::detail
