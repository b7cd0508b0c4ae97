#include "stats/sass/judgement.hpp"

#include <algorithm>

#include "stats/sass/events.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail::sass {
namespace {

/// How many loads or stores have from `least` to `most` bits.
Change accesses(const BenchmarkDiff& diff, bool of_loads, int least, int most) {
  Change sum;
  for (const int width : widths) {
    const auto found = std::ranges::find(
        diff.events, fmt::format("{}{}", of_loads ? "Load" : "Store", width), &EventChange::event);
    if (width < least || width > most || found == diff.events.end()) continue;
    sum.before += found->all.before;
    sum.after += found->all.after;
  }
  return sum;
}

}  // namespace

std::string split_accesses(const BenchmarkDiff& diff, std::string_view event) {
  const bool of_loads = event == widest_load;
  if (diff.latest.scope != Scope::device_code || (!of_loads && event != widest_store)) return {};
  for (auto at = widths.rbegin(); at != widths.rend(); ++at) {
    const int least = *at;
    const Change wide = accesses(diff, of_loads, least, widths.back());
    const Change narrow = accesses(diff, of_loads, 0, least - 1);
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

std::vector<std::string> doubts_about_accesses(const BenchmarkDiff& diff) {
  std::vector<std::string> doubts;
  if (diff.latest.scope != Scope::device_code) return doubts;
  for (const bool of_loads : {true, false}) {
    if (!split_accesses(diff, of_loads ? widest_load : widest_store).empty()) continue;
    for (const int width : {64, 128, 256}) {
      const Change wide = accesses(diff, of_loads, width, width);
      const Change narrow = accesses(diff, of_loads, 0, width - 1);
      if (wide.after >= wide.before || narrow.after == 0 || narrow.after < narrow.before) continue;
      doubts.push_back(fmt::format(
          "{}-bit {} fell from {} to {}, and narrower ones did not. Check that the same data does "
          "not now take a narrower path; machine code alone cannot show that.",
          width, of_loads ? "loads" : "stores", amount(wide.before), amount(wide.after)));
    }
  }
  return doubts;
}

}  // namespace tallygrind::detail::sass
