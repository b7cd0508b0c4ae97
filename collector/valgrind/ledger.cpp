#include "collector/valgrind/ledger.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>

#include "collector/engine/repeat.hpp"
#include "collector/processors/processor.hpp"
#include "collector/system/scratch.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

Ledger::Ledger(const Ended& ended_job)
    : ended(ended_job), how(ended_job.job.recording.following.value_or(Following())) {}

void Ledger::note_process(Place place, bool is_lost) {
  numbers_.emplace(place.process, numbers_.size() + 1);
  if (is_lost) ++lost_;
}

void Ledger::note_part(const RegionName& region, Place place, int thread,
                       const std::string& command, Cost instructions) {
  parts_[region].push_back({numbers_.at(place.process), thread,
                            without_padding(as_given(ended.job, command)), instructions});
  last_counted_program_ = place.program;
}

void Ledger::note_gap(const std::string& what) { add_once(gaps_, what); }

std::vector<Repeat> Ledger::conclude() {
  std::vector<RegionName> names(book.names().begin(), book.names().end());
  if (parts_.contains(std::nullopt)) names.emplace_back();
  if (names.empty() && how.regions) {
    throw Error(
        "no instruction ran between TALLYGRIND_START() and TALLYGRIND_STOP(). To count the whole "
        "command, turn regions off.",
        {"regions false"});
  }
  if (names.empty()) {
    throw Error("Valgrind wrote no profile. Check that the temporary folder has room.");
  }
  note_last_gaps();
  std::vector<Repeat> repeats;
  repeats.reserve(names.size());
  for (const RegionName& name : names) {
    repeats.push_back(conclude(name));
    repeats.back().name = name;
  }
  return repeats;
}

Repeat Ledger::conclude(const RegionName& name) {
  const RegionBook::Region region = book[name];
  if (region.failure || !parts_.contains(name)) {
    return {.failure = region.failure.value_or(
                "its process was killed or replaced before the region ended.")};
  }
  Repeat repeat = as_repeat(ended, sum_of(name));
  CallgrindStats& stats = repeat.stats;
  stats.number = std::max<std::int64_t>(region.entries, 1);
  stats.parts = std::move(parts_[name]);
  stats.complete = gaps_.empty();
  for (const std::string& gap : gaps_) {
    stats.info.warn(WarningCode::incomplete, "Left out of the count: " + gap);
  }
  if (was_called(stats.profile, "pthread_create")) note_stack_limit(stats.info);
  return repeat;
}

void Ledger::note_last_gaps() {
  if (const std::size_t lost = std::max(lost_, ended.outcome.left_running); lost != 0) {
    note_gap(
        fmt::format("the last work of {} that had not ended with the command, or got SIGKILL. "
                    "Make the command wait for its children.",
                    count_of(static_cast<std::int64_t>(lost), "process", "processes")));
  }
  if (book.has_spare_stop()) {
    note_gap(
        "what ran before a TALLYGRIND_STOP() that found no region open. Regions do not nest, those "
        "of two threads must not overlap, and each needs one stop.");
  }
  if (exec_in_region_ >= last_counted_program_) {
    note_gap(
        "the programs that were started within a region. Give them markers of their own, or pass "
        "--whole.");
  }
}

bool was_called(const Profile& profile, std::string_view start) {
  return std::ranges::any_of(profile.functions, [&](const Profile::Function& function) {
    return function.name.starts_with(start) && function.calls != 0;
  });
}

std::vector<std::string> left_out_of_commands() {
  // Callgrind might never resume counting there, and the engines must agree.
  if (Processor::native().takes_branches_for_calls) return {};
  // The first parses /proc/self/maps, which has the paths of the program and of Valgrind in it.
  // Every Rust program calls it as it starts. The second, which every C++ program calls, costs
  // more for each feature of the processor.
  return {"pthread_getattr_np*", "__cpu_indicator_init*"};
}

}  // namespace tallygrind::detail
