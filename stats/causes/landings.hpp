#pragma once

#include "stats/causes/sources.hpp"
#include "stats/compare/layout.hpp"

namespace tallygrind::detail {

/// Where in the sources one benchmark's instructions fall, per iteration. A line has those of the
/// system's code that it calls, but not those of the project's other functions.
struct Landings {
  using Amounts = BothSides<double>;
  struct Function {
    /// By the new side's lines.
    std::map<Patch::Line, Amounts> lines{};
    /// The old cost of the lines that each edit has taken away.
    std::map<std::uint32_t, double> removed{};
    /// How often each line has called it. That is 0 where it was inlined.
    std::map<Patch::Line, Amounts> callers{};
    Amounts calls{};
    bool is_inlined = false;
  };

  Landings(const Sides& sides, Sources& sources, const std::vector<std::string>& noise,
           const Layout& layout);

  /// By its head. The one without a head has what lies in no function, or in one that is gone.
  std::map<std::optional<Sources::Spot>, Function> functions;
};

}  // namespace tallygrind::detail
