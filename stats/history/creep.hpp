#pragma once

#include <set>

#include "stats/gate/acceptance.hpp"
#include "stats/history/history.hpp"

namespace tallygrind::detail {

/// The commits from a release to HEAD along first parents, and what is known of them.
struct Stretch {
  std::vector<History::Commit> line{};
  /// It begins with the release, and lacks HEAD, which must not be compared with itself.
  History history{};
  std::vector<Acceptance> acceptances{};
  History::ReadProfiles read{};
};

struct Creep {
  Comparison comparison;
  /// The record that each benchmark was held to.
  Result before;
  /// Those whose record is a later one than the release's.
  std::set<std::string> held_to_later{};
};

/// Gates `latest`, the figures of HEAD, on all that has crept in along `stretch`.
Creep check_creep(const Stretch& stretch, const Result& latest, const GateConfig& config,
                  const DiffOptions& view);

/// The benchmarks as they were last recorded.
Result last_records(const History& history, const History::ReadProfiles& read);

}  // namespace tallygrind::detail
