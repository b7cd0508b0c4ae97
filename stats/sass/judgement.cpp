#include "stats/sass/judgement.hpp"

#include <algorithm>

#include "stats/sass/events.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail::sass {

std::string split_accesses(const BenchmarkDiff& diff, std::string_view event) {
  const bool of_loads = event == widest_load;
  if (diff.latest.scope != Scope::device_code || (!of_loads && event != widest_store)) return {};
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
    // One bulk copy takes the place of many loads, and needs a few narrow ones of its own.
    if (least == widths.back() && wide.after > wide.before) return {};
    if (wide.after < wide.before && narrow.after > narrow.before) {
      return fmt::format(
          "{} of {} bits or more fell from {} to {}, and narrower ones rose from {} to {}.",
          of_loads ? "Loads" : "Stores", least, amount(wide.before), amount(wide.after),
          amount(narrow.before), amount(narrow.after));
    }
  }
  return {};
}

}  // namespace tallygrind::detail::sass
