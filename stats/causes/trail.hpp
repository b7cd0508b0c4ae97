#pragma once

#include "stats/causes/landings.hpp"

namespace tallygrind::detail {

/// An edit, and the line of the new side that stands for it.
struct Suspect {
  std::uint32_t edit = 0;
  std::uint32_t line = 0;
};

/// Follows what a line's cost depends on until it comes to an edit: the loops and conditions around
/// it, the names that it reads, and the calls that lead to its function.
class Trail {
 public:
  explicit Trail(const Sources& sources);

  /// The nearest edit, if any is near enough to be more than a guess.
  std::optional<Suspect> from_cost(Patch::Line line, const Landings& landings) const;
  /// The same for a line that makes more or fewer calls.
  std::optional<Suspect> from_call(Patch::Line line, const Landings& landings) const;

 private:
  class Search;
  using Spot = Sources::Spot;
  /// A statement that an edit has changed, added or taken away.
  struct Touch {
    Suspect suspect;
    Tokens tokens;
    /// Unless it is gone.
    std::optional<Spot> spot;
  };

  /// An edit that gives a name another meaning or value for other functions.
  struct Provider {
    Suspect suspect;
    int distance;
    /// It then has an effect only if it runs.
    bool is_in_function;
  };

  void add_touches(std::uint32_t edit, std::size_t side);

  const Sources& sources_;
  /// By the function that they are in.
  std::map<Spot, std::vector<Touch>> touches_;
  std::map<Spot, Suspect> edited_;
  std::multimap<std::string_view, Provider> providers_;
  /// By file.
  std::multimap<std::uint32_t, Suspect> pragmas_;
  /// The statements outside functions that declare a name, in the files that have changed.
  std::multimap<std::string_view, Spot> declarations_;
};

}  // namespace tallygrind::detail
