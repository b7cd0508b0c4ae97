#include "stats/counts/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::size_t require_event(const Profile& profile, std::string_view event) {
  if (event.empty()) return 0;
  if (const auto index = profile.find_event(event)) return *index;
  const std::string missing = fmt::format("the event \"{}\" was not recorded; there are: {}.",
                                          event, join(profile.events, ", "));
  if (event.starts_with("Cycles")) throw Error(missing, {"cycles"});
  if (event.starts_with("Alloc") || event == peak_bytes_event) throw Error(missing, {"memory"});
  throw Error(missing + " Simulating the caches or the branches records more.",
              {"cache_sim", "branch_sim"});
}

void require_calls(const Profile& profile) {
  if (profile.has_calls) return;
  throw Error(
      "inclusive costs need calls, and this input records none. Use a Callgrind profile, or text "
      "saved with callgrind_annotate --tree=calling.");
}

Event usual_description(std::string_view event, const CallgrindStats& stats) {
  static const std::vector<Event> known{{"Ir", "Instructions", "instructions"},
                                        {"sysCount", "System calls", "calls"},
                                        {"EstCycles", "Estimated cycles", "cycles"},
                                        {"Dr", "Data reads", "accesses"},
                                        {"Dw", "Data writes", "accesses"},
                                        {"I1mr", "L1 instruction misses", "misses"},
                                        {"D1mr", "L1 read misses", "misses"},
                                        {"D1mw", "L1 write misses", "misses"},
                                        {"ILmr", "LL instruction misses", "misses"},
                                        {"DLmr", "LL read misses", "misses"},
                                        {"DLmw", "LL write misses", "misses"},
                                        {"Bc", "Conditional branches", "branches"},
                                        {"Bcm", "Mispredicted conditional", "branches"},
                                        {"Bi", "Indirect branches", "branches"},
                                        {"Bim", "Mispredicted indirect", "branches"},
                                        {"Cycles", "Cycles", "cycles"},
                                        {"CyclesIssue", "Cycles of issuing", "cycles"},
                                        {"CyclesChain", "Cycles of dependency chains", "cycles"},
                                        {"CyclesMiss", "Cycles of cache misses", "cycles"},
                                        {"CyclesBranch", "Cycles of mispredictions", "cycles"},
                                        {"CyclesLock", "Cycles of locks and fences", "cycles"},
                                        {"CyclesSystem", "Cycles of system calls", "cycles"},
                                        {"Allocs", "Allocations", "allocations"},
                                        {"AllocBytes", "Allocated bytes", "bytes"},
                                        {"PeakBytes", "Peak bytes", "bytes"}};
  const auto found = std::ranges::find(known, event, &Event::name);
  Event usual = found != known.end() ? *found : Event{std::string(event), std::string(event)};
  if (event == stats.main_event()) usual.default_limit = usual_limit;
  return usual;
}

}  // namespace tallygrind::detail

namespace tallygrind {

const std::string& CallgrindStats::main_event() const {
  return profile.events.at(profile.find_event(detail::instructions_event).value_or(0));
}

Event CallgrindStats::describe(std::string_view event) const {
  event = profile.events.at(detail::require_event(profile, event));
  const auto own = std::ranges::find(own_events, event, &Event::name);
  return own != own_events.end() ? *own : detail::usual_description(event, *this);
}

}  // namespace tallygrind
