#pragma once

#include <string>
#include <vector>

#include "stats/compare/layout.hpp"

namespace tallygrind::detail {

struct Explanation {
  std::vector<Blame> blame{};
  std::vector<std::string> call_path{};
};

/// Through which of the user's functions the total changed in `direction`, which is 1 or -1.
/// `functions` is by `Grouping::inlined`.
///
/// Cost moves up from callees to callers. A system function hands on all of it. One of the user's
/// keeps what it cost for as many calls as on the other side, unless it is unchanged and a caller
/// was edited. What `layout` sets aside is blamed on nobody.
Explanation explain(const Tally& functions, const std::string& event, double direction,
                    const Layout& layout = {});

}  // namespace tallygrind::detail
