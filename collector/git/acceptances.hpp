#pragma once

#include "collector/git/repository.hpp"
#include "stats/gate/acceptance.hpp"

namespace tallygrind::detail {

/// Those in the messages of the commits that `tip` has and `base` has not, in the order in which
/// they came onto its line of first parents.
std::vector<Acceptance> acceptances_between(const Repository& repository, const std::string& base,
                                            const std::string& tip);

}  // namespace tallygrind::detail
