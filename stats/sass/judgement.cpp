#include "stats/sass/judgement.hpp"

#include <algorithm>

#include "stats/sass/events.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail::sass {

std::string split_accesses(const BenchmarkDiff& diff, std::string_view guard) {
  const bool of_loads = guard == widest_load;
  for (auto at = widths.rbegin(); at != widths.rend(); ++at) {
    const int least = *at;
    Change wide;
    Change narrow;
    for (const int width : widths) {
      const auto found =
          std::ranges::find(diff.events, fmt::format("{}{}", of_loads ? "Load" : "Store", width),
                            &EventChange::event);
      if (found == diff.events.end()) continue;
      (width >= least ? wide : narrow).before += found->all.before;
      (width >= least ? wide : narrow).after += found->all.after;
    }
    if (wide.after < wide.before && narrow.after > narrow.before) {
      return fmt::format(
          "{} of {} bits or more fell from {} to {}, and narrower ones rose from {} to {}.",
          of_loads ? "Loads" : "Stores", least, amount(wide.before), amount(wide.after),
          amount(narrow.before), amount(narrow.after));
    }
  }
  return {};
}

bool has_worsened(const BenchmarkDiff& diff) {
  return std::ranges::any_of(diff.events, [&](const EventChange& change) {
    if (!is_better_higher(change.event)) {
      return change.all.delta > 0 && std::ranges::count(guarded, change.event) != 0;
    }
    return change.all.delta < 0 || !split_accesses(diff, change.event).empty();
  });
}

}  // namespace tallygrind::detail::sass
