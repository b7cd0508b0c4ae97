#include "collector/engines/watching_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tallygrind/error.hpp>

#include "collector/cycles/events.hpp"
#include "stats/counts/cycles.hpp"
#include "stats/profile/builder.hpp"
#include "stats/profile/rewrite.hpp"

namespace tallygrind::detail {
namespace {

Profile joined(Profile counted, Profile watched, const std::vector<std::string>& added) {
  std::vector<std::string> events = counted.events;
  for (const std::string& event : added) {
    // Reports list the events in this order.
    events.insert(event == modelled_cycles_event ? events.begin() + 1 : events.end(), event);
  }
  select_events(counted, events);
  select_events(watched, events);
  // Only it has instructions, and so those keep all their events.
  std::vector<Profile::Function> whole = watched.functions;
  select_events(watched, added);
  select_events(watched, events);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    watched.functions[i].instructions = std::move(whole[i].instructions);
  }
  watched = filtered(
      watched, [](const Profile::Function& function) { return !function.inclusive.is_zero(); });
  // The calls are already counted.
  for (Profile::Function& function : watched.functions) {
    for (Profile::Call& call : function.callees) call.count = 0;
    for (Profile::Site& site : function.sites) site.count = 0;
  }
  ProfileBuilder builder;
  builder.add(counted);
  builder.add(watched);
  return std::move(builder).finish();
}

/// Gives `counted` the `added` events, and nothing else, from the same case as it was `watched`.
void join_events(CallgrindStats& counted, CallgrindStats watched,
                 const std::vector<std::string>& added) {
  if (watched.number != counted.number) {
    throw Error(
        fmt::format("it ran {} iterations when it was counted, and {} when it ran again for "
                    "memory or cycles. Give it a fixed number.",
                    counted.number, watched.number));
  }
  counted.profile = joined(std::move(counted.profile), std::move(watched.profile), added);
  if (!counted.baseline_profile.functions.empty()) {
    counted.baseline_profile =
        joined(std::move(counted.baseline_profile), std::move(watched.baseline_profile), added);
  }
  counted.complete = counted.complete && watched.complete;
}

class WatchingPass final : public ExtraPass {
 public:
  WatchingPass(bool memory, bool cycles) : memory_(memory), cycles_(cycles) {
    if (cycles) {
      added_.emplace_back(modelled_cycles_event);
      for (const CycleCause& cause : cycle_causes) added_.emplace_back(cause.event);
    }
    if (memory) {
      for (const std::string_view event :
           {allocations_event, allocated_bytes_event, peak_bytes_event}) {
        added_.emplace_back(event);
      }
    }
  }

  void prepare(Job& job) const override {
    job.plan.simulates = cycles_;
    job.recording = {.engine = CountingEngine::tally,
                     .memory = memory_,
                     .cycles = cycles_,
                     .following = job.recording.following};
    job.reading = {};
  }

  void add(std::vector<Benchmark>& benchmarks, const Info& known, std::vector<Repeat> watched,
           const Ended& /*ended*/) const override {
    for (Benchmark& benchmark : benchmarks) {
      if (!benchmark.counts) continue;
      const auto same = std::ranges::find(watched, benchmark.info.name, [&](const Repeat& repeat) {
        return repeat.name.value_or(known.name);
      });
      const bool has_counts = same != watched.end() && !same->failure;
      if (has_counts && same->stats.total() == benchmark.counts->total()) {
        benchmark.counts->routines = std::move(same->stats.routines);
      }
      if (added_.empty()) continue;
      if (has_counts) {
        if (cycles_) benchmark.info.context["cycle_model"] = cycles::revision;
        join_events(*benchmark.counts, std::move(same->stats), added_);
      } else {
        benchmark = {benchmark.info, Status::failed,
                     (memory_ ? "in the run that watched its memory, "
                              : "in the run that estimated its cycles, ") +
                         (same == watched.end() ? "it was never entered." : *same->failure)};
      }
    }
  }

  bool forgive(std::vector<Benchmark>& /*benchmarks*/,
               const std::string& /*reason*/) const override {
    return added_.empty();
  }

 private:
  bool memory_;
  bool cycles_;
  std::vector<std::string> added_;
};

}  // namespace

std::shared_ptr<const ExtraPass> watching_pass(bool memory, bool cycles) {
  return std::make_shared<WatchingPass>(memory, cycles);
}

}  // namespace tallygrind::detail
