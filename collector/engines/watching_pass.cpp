#include "collector/engines/watching_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "stats/profile/builder.hpp"
#include "stats/profile/rewrite.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::array memory_events{allocations_event, allocated_bytes_event, peak_bytes_event};

Profile joined(Profile counted, Profile watched) {
  std::vector<std::string> events = counted.events;
  select_events(watched, {memory_events.begin(), memory_events.end()});
  watched = filtered(
      watched, [](const Profile::Function& function) { return !function.inclusive.is_zero(); });
  // The calls are already counted.
  for (Profile::Function& function : watched.functions) {
    for (Profile::Call& call : function.callees) call.count = 0;
    for (Profile::Site& site : function.sites) site.count = 0;
  }
  events.insert(events.end(), memory_events.begin(), memory_events.end());
  ProfileBuilder builder;
  for (Profile* const part : {&counted, &watched}) {
    select_events(*part, events);
    builder.add(*part);
  }
  return std::move(builder).finish();
}

/// Gives `counted` the events of memory, and nothing else, from the same case as it was `watched`.
void join_allocations(CallgrindStats& counted, CallgrindStats watched) {
  if (watched.number != counted.number) {
    throw Error(
        fmt::format("it ran {} iterations when it was counted, and {} when its memory was "
                    "watched. Give it a fixed number.",
                    counted.number, watched.number));
  }
  counted.profile = joined(std::move(counted.profile), std::move(watched.profile));
  if (!counted.baseline_profile.functions.empty()) {
    counted.baseline_profile =
        joined(std::move(counted.baseline_profile), std::move(watched.baseline_profile));
  }
  counted.complete = counted.complete && watched.complete;
}

class WatchingPass final : public ExtraPass {
 public:
  explicit WatchingPass(bool memory) : memory_(memory) {}

  void prepare(Job& job) const override {
    job.plan.simulates = false;
    job.recording = {
        .engine = CountingEngine::tally, .memory = memory_, .following = job.recording.following};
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
      if (!memory_) continue;
      if (has_counts) {
        join_allocations(*benchmark.counts, std::move(same->stats));
      } else {
        benchmark = {benchmark.info, Status::failed,
                     "in the run that watched its memory, " +
                         (same == watched.end() ? "it was never entered." : *same->failure)};
      }
    }
  }

  bool forgive(std::vector<Benchmark>& /*benchmarks*/,
               const std::string& /*reason*/) const override {
    return !memory_;
  }

 private:
  bool memory_;
};

}  // namespace

std::shared_ptr<const ExtraPass> watching_pass(bool memory) {
  return std::make_shared<WatchingPass>(memory);
}

}  // namespace tallygrind::detail
