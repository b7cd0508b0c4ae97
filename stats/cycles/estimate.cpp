#include "stats/cycles/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "stats/cycles/pricing.hpp"
#include "stats/profile/derived_events.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/sort_and_merge.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

SimulatedEvents simulated_events(const Profile& profile) {
  const auto index = [&](std::string_view event) { return profile.find_event(event).value(); };
  return {index("Ir"),   index("I1mr"), index("D1mr"), index("D1mw"), index("ILmr"),
          index("DLmr"), index("DLmw"), index("Bcm"),  index("Bim")};
}

/// Callgrind writes an address once for each way of reaching it.
void merge_instructions(std::vector<Code::Instruction>& instructions) {
  const auto key = [](const Code::Instruction& instruction) {
    return std::pair(instruction.place.function, instruction.place.address);
  };
  sort_and_merge(instructions, key, [](Code::Instruction& sum, const Code::Instruction& one) {
    sum.self += one.self;
  });
}

std::vector<std::vector<Step>> steps_by_function(ProfileFile& file, const Decode& decode) {
  static const Operation unreadable{.length = 1, .text = "(unreadable)"};
  const Code& code = file.code;
  std::vector<std::vector<Step>> steps(file.profile.functions.size());
  Cost unread = 0;
  for (const auto& [place, self] : code.instructions) {
    const Operation* const operation = decode(code.object_paths[place.object], place.address);
    if (operation == nullptr) unread += self[0];
    steps[place.function].push_back(
        {place.address, operation != nullptr ? operation : &unreadable, self});
  }
  const auto step_at = [&](const Code::Place& place) -> Step* {
    std::vector<Step>& own = steps[place.function];
    const auto found = std::ranges::lower_bound(own, place.address, {}, &Step::address);
    return found != own.end() && found->address == place.address ? &*found : nullptr;
  };
  for (const Code::Jump& jump : code.jumps) {
    if (Step* step = step_at(jump.place)) {
      step->jumps[jump.target] += static_cast<double>(jump.taken);
    }
  }
  for (const auto& [place, call, target] : code.calls) {
    Step* const step = step_at(place);
    if (step != nullptr) step->calls[call.callee] += static_cast<double>(call.count);
    if (step == nullptr || step->operation->kind != Operation::Kind::call) continue;
    step->runs += static_cast<double>(call.count);
    step->called_instructions += static_cast<double>(call.inclusive[0]);
  }
  // The empty loop of a baseline is too short for its share to mean anything.
  if (const Cost total = file.profile.total()[0]; unread > std::max<Cost>(total / 100, 1000)) {
    file.warnings.push_back(fmt::format(
        "Cycles are rough: {} of the instructions are in no file that could be read, as when code "
        "is generated at run time, and were priced as simple ones.",
        share(static_cast<double>(unread) / static_cast<double>(total))));
  }
  return steps;
}

void keep_instructions(ProfileFile& file, const std::vector<std::vector<Step>>& steps,
                       std::size_t cycles) {
  const Cost least = file.profile.total()[cycles] / 200;
  std::vector<Profile::Function>& functions = file.profile.functions;
  for (const auto& [place, self] : file.code.instructions) {
    Profile::Function& function = functions[place.function];
    if (function.self[cycles] < least) continue;
    const Step& step = steps[place.function][function.instructions.size()];
    function.instructions.push_back(
        {place.address, step.operation->text, {place.file, place.line, self}});
  }
}

}  // namespace

void add_cycles(ProfileFile& file, const Decode& decode) {
  Profile& profile = file.profile;
  merge_instructions(file.code.instructions);
  std::vector<std::vector<Step>> steps = steps_by_function(file, decode);
  const SimulatedEvents events = simulated_events(profile);
  const std::size_t first = profile.events.size();
  auto instruction = file.code.instructions.begin();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const Cycles& cycles : price_function(profile.functions[i].name, steps[i], events)) {
      std::size_t event = first;
      for (const double cause :
           {cycles.issue, cycles.chain, cycles.miss, cycles.branch, cycles.lock, cycles.system}) {
        instruction->self.set(event++, std::llround(cause));
      }
      ++instruction;
    }
  }
  add_derived_events(profile, file.code,
                     {{"CyclesIssue", {"Ir"}},
                      {"CyclesChain", {"Ir"}},
                      {"CyclesMiss", {"I1mr", "D1mr", "D1mw", "ILmr", "DLmr", "DLmw"}},
                      {"CyclesBranch", {"Bcm", "Bim"}},
                      {"CyclesLock", {"Ir"}},
                      {"CyclesSystem", {"sysCount"}}});
  const std::size_t total = profile.events.size();
  const auto add_up = [&](Costs& costs) {
    Cost sum = 0;
    for (std::size_t cause = first; cause < total; ++cause) sum += costs[cause];
    costs.set(total, sum);
  };
  for_all_costs(profile, add_up);
  for (Code::Instruction& one : file.code.instructions) add_up(one.self);
  for (Code::Call& one : file.code.calls) add_up(one.call.inclusive);
  profile.events.emplace_back(modelled_cycles_event);
  keep_instructions(file, steps, total);
}

}  // namespace tallygrind::detail
