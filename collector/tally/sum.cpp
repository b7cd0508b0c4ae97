#include "collector/tally/sum.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>
#include <unordered_map>

namespace tallygrind::detail {

void Sum::add(const RecordFile& file, const RecordFile::Stretch& stretch, bool keeps_peak) {
  if (stretch.unfollowed_allocator) {
    throw Error(fmt::format("it allocates with {}, which tallygrind cannot follow, so the figures "
                            "of its memory would be too low.",
                            *stretch.unfollowed_allocator),
                {"memory"});
  }
  if (command.empty()) {
    valgrind_release = file.valgrind_release;
    command = file.command;
  }
  std::unordered_map<std::uint64_t, std::pair<const Key, Function>*> by_id;
  const auto entry_of = [&](std::uint64_t id) -> auto& {
    auto*& known = by_id[id];
    if (known == nullptr) {
      const RecordFile::Function& function = file.function(id);
      known = &*functions.try_emplace({function.object, function.name}, Function{function.address})
                    .first;
    }
    return *known;
  };
  const auto add_figures = [&](tally::Figures& sum, const tally::Figures& more) {
    for (std::size_t event = 0; event < tally::events; ++event) {
      if (keeps_peak || event != tally::rise_of_peak) sum[event] += more[event];
    }
  };
  for (const auto& [run, lengths] : stretch.runs) {
    entry_of(run.function).second.runs[{run.address, lengths}] += run.count;
  }
  for (const tally::Call& call : stretch.calls) {
    Function& caller = entry_of(call.caller).second;
    if (call.own != tally::Figures()) add_figures(caller.charges[call.address], call.own);
    if (call.callee == 0) continue;
    Calls& calls = caller.calls[{call.address, entry_of(call.callee).first}];
    calls.count += call.count;
    add_figures(calls.inclusive, call.inclusive);
  }
  for (const auto& [id, callee, address, figures] : stretch.simulated) {
    Function& function = entry_of(id).second;
    if (callee == 0) {
      cycles::add(function.simulated[address], figures);
      continue;
    }
    auto& inclusive = function.calls[{address, entry_of(callee).first}].simulated;
    if (!inclusive) inclusive = std::make_unique<cycles::Figures>();
    cycles::add(*inclusive, figures);
  }
  for (const auto& [more, routine, object] : stretch.requests) {
    const std::pair kind(static_cast<Cost>(more.weight), static_cast<Cost>(more.size_class));
    Routine& known = routines[{object, routine}];
    known.placement += more.placement;
    CallgrindStats::Requests& group = known.groups[kind];
    group = {kind.first, kind.second, group.calls + static_cast<Cost>(more.calls),
             group.bytes + static_cast<Cost>(more.bytes),
             group.cost + static_cast<Cost>(more.cost)};
  }
  // Most programs look at the time now and then, and do the same whatever it is.
  constexpr std::uint64_t most_glances = 8;
  chance.reads_clock = chance.reads_clock || stretch.dump.clock_reads > most_glances;
  chance.draws_randomness = chance.draws_randomness || stretch.dump.random_draws != 0;
}

}  // namespace tallygrind::detail
