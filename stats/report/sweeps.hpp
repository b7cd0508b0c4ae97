#pragma once

#include <optional>
#include <tallygrind/comparison.hpp>

#include "stats/counts/growth.hpp"
#include "stats/text/table.hpp"

namespace tallygrind::detail {

/// Counted cases that differ only in one number, which takes four values or more over a range of
/// at least eight to one.
struct Sweep {
  struct Curve {
    std::vector<double> costs{};
    Growth fit{};
  };
  std::string name{};
  std::string parameter{};
  /// Rising.
  std::vector<double> sizes{};
  std::optional<Curve> before{};
  Curve after{};

  bool has_changed() const;
};

std::vector<Sweep> sweeps_of(const Result& result);
std::vector<Sweep> sweeps_of(const Comparison& comparison);

Table growth_table(const std::vector<Sweep>& sweeps);
/// A sentence for each sweep that has changed.
std::vector<std::string> changes_of_growth(const std::vector<Sweep>& sweeps);

}  // namespace tallygrind::detail
