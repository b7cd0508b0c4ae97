#pragma once

#include "stats/causes/sources.hpp"

namespace tallygrind::detail {

/// The names by which source code refers to the user's own functions, as "f" to "ns::A::f(int)".
std::set<std::string> own_names_in(const Profile& profile);

/// A history keeps the cost of a line under the hash of its text, with all that it calls. This
/// finds those lines among the files that `sources` has read, and shares out the calls between
/// them.
class Restorer {
 public:
  Restorer(const Sources& sources, std::size_t side);

  /// Any sites that `profile` has are replaced, so that both sides err alike.
  void restore_sites(Profile& profile) const;

 private:
  class Work;
  /// A function in the source.
  struct Definition {
    std::uint32_t file = 0;
    std::uint32_t head = 0;
    Names names{};
    /// Those with more than braces, by their hashes.
    std::multimap<std::uint16_t, std::uint32_t> lines{};
  };

  const Sources& sources_;
  std::size_t side_;
  std::vector<Definition> definitions_;
  std::multimap<std::uint16_t, std::uint32_t> by_hash_;
};

}  // namespace tallygrind::detail
