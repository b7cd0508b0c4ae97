#include "stats/cycles/pricing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/cycles/chains.hpp"
#include "stats/cycles/core.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Kind = Operation::Kind;

class Pricer {
 public:
  Pricer(std::vector<Step>& steps, const SimulatedEvents& events)
      : steps_(steps), events_(events), cycles_(steps.size()), habits_(steps.size()) {}

  std::vector<Cycles> price(bool reads_clock) && {
    count_runs();
    Runs outside_loops;
    for (std::uint32_t i = 0; i < steps_.size(); ++i) {
      const bool repeats = kind(i) == Kind::repeated;
      outside_loops.emplace_back(i, repeats ? steps_[i].runs : counted(i, events_.instructions));
    }
    for (const Lap& lap : find_laps(steps_)) {
      price_lap(lap);
      for (const std::uint32_t i : lap.steps) {
        outside_loops[i].second = std::max(outside_loops[i].second - lap.runs, 0.0);
      }
    }
    spread(outside_loops, busiest_part(outside_loops));
    price_misses();
    for (std::uint32_t i = 0; i < steps_.size(); ++i) price_alone(i, reads_clock);
    return std::move(cycles_);
  }

 private:
  /// Steps, and how often each runs.
  using Runs = std::vector<std::pair<std::uint32_t, double>>;

  /// How a step reaches memory in the lap in which it runs most.
  struct Habit {
    double runs = 0;
    bool chases = false;
    double misses_at_once = core::misses_at_once_outside_loops;
  };

  Kind kind(std::size_t i) const { return steps_[i].operation->kind; }
  double counted(std::size_t i, std::size_t event) const {
    return static_cast<double>(steps_[i].counted[event]);
  }
  double first_level_misses(std::size_t i) const {
    return counted(i, events_.read_misses) + counted(i, events_.write_misses);
  }

  void count_runs() {
    for (std::size_t i = steps_.size(); i-- > 0;) {
      Step& step = steps_[i];
      if (step.runs == 0) step.runs = counted(i, events_.instructions);
      if (kind(i) != Kind::repeated && kind(i) != Kind::locked) continue;
      step.jumps.clear();  // Valgrind makes a loop of each.
      if (i + 1 < steps_.size()) step.runs = std::min(step.runs, steps_[i + 1].runs);
    }
  }

  double issue_slots(std::uint32_t i) const {
    const bool is_fused =
        kind(i) == Kind::compare && i + 1 < steps_.size() && kind(i + 1) == Kind::branch;
    return is_fused ? 0 : core::issue_slot;
  }

  /// The time that the most used part of the core needs.
  double busiest_part(const Runs& runs) const {
    std::array<double, 5> units{};
    double slots = 0;
    double loads = 0;
    double stores = 0;
    for (const auto& [i, count] : runs) {
      const Operation& operation = *steps_[i].operation;
      const core::Price& price = core::price_of(operation);
      slots += count * issue_slots(i);
      units.at(static_cast<std::size_t>(price.unit)) += count * price.occupancy;
      if (operation.memory && operation.memory->is_read) loads += count * core::load_slot;
      if (operation.memory && operation.memory->is_written) stores += count * core::store_slot;
    }
    return std::max({slots, loads, stores, std::ranges::max(units)});
  }

  /// Shares `cycles` among `runs`, in proportion to `weight`.
  template <typename Weight>
  void spread(const Runs& runs, double cycles, double Cycles::* cause, Weight weight) {
    double whole = 0;
    for (const auto& [i, count] : runs) whole += count * weight(*steps_[i].operation);
    if (whole <= 0) return;
    for (const auto& [i, count] : runs) {
      cycles_[i].*cause += cycles * count * weight(*steps_[i].operation) / whole;
    }
  }

  void spread(const Runs& runs, double cycles) {
    spread(runs, cycles, &Cycles::issue, [](const Operation& operation) {
      return std::max(core::issue_slot, core::price_of(operation).occupancy);
    });
  }

  void price_lap(const Lap& lap) {
    Runs once;
    std::vector<const Operation*> operations;
    double called = 0;
    double misses = 0;
    for (const std::uint32_t i : lap.steps) {
      once.emplace_back(i, 1);
      operations.push_back(steps_[i].operation);
      called += steps_[i].called_instructions / std::max(steps_[i].runs, 1.0);
      misses += first_level_misses(i) / std::max(steps_[i].runs, 1.0);
    }
    const double length = static_cast<double>(lap.steps.size()) + called;
    const double issue = std::max(busiest_part(once), 1.0);
    spread(once, issue * lap.runs);

    // The core runs a short loop beside the code around it, or beside its own next run.
    const double exposed = std::min(lap.laps_in_a_row * length / core::window, 1.0);
    const double wait = exposed * carried_latency(operations) - issue - called * core::issue_slot;
    spread(once, std::max(wait, 0.0) * lap.runs, &Cycles::chain, [](const Operation& operation) {
      const bool loads = operation.memory && operation.memory->is_read;
      return core::price_of(operation).latency + (loads ? core::load_latency : 0);
    });

    if (misses == 0) return;
    const std::vector<bool> chases = chases_pointers(operations);
    const double at_once =
        std::clamp(misses * core::window / length, 1.0, core::most_misses_at_once);
    for (std::size_t at = 0; at < lap.steps.size(); ++at) {
      Habit& habit = habits_[lap.steps[at]];
      if (lap.runs <= habit.runs) continue;
      habit = {lap.runs, chases[at], chases[at] ? std::min(1 / exposed, at_once) : at_once};
    }
  }

  /// Data that is read in order misses once for each 64 bytes. For the nodes of a list, which the
  /// allocator lays out in steps of 16, that is once in four, two in four or three in four.
  static bool is_in_order(const Habit& habit, double misses_per_access) {
    if (!habit.chases) return misses_per_access < 0.51;
    const double quarters = 4 * misses_per_access;
    return quarters > 0.9 && quarters < 3.1 && std::abs(quarters - std::round(quarters)) < 0.02;
  }

  void price_misses() {
    // An unrolled loop reaches one stream with several instructions, of which few miss.
    std::map<std::pair<Registers, double>, std::pair<double, double>> streams;
    const auto stream_of = [&](std::size_t i) -> std::pair<double, double>& {
      const auto& memory = steps_[i].operation->memory;
      return streams[{memory ? memory->registers : 0, steps_[i].runs}];
    };
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      stream_of(i).first += first_level_misses(i);
      if (steps_[i].operation->memory) stream_of(i).second += bytes_reached(i);
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      cycles_[i].miss =
          counted(i, events_.instruction_misses) * core::instruction_miss.first_level +
          counted(i, events_.last_instruction_misses) * core::instruction_miss.last_level;
      const double misses = first_level_misses(i);
      if (misses == 0) continue;
      const Habit& habit = habits_[i];
      const auto [stream_misses, stream_bytes] = stream_of(i);
      const bool uses_whole_lines = !habit.chases && stream_bytes >= 48 * stream_misses;
      const bool streams_in = kind(i) == Kind::repeated || uses_whole_lines ||
                              is_in_order(habit, misses / std::max(steps_[i].runs, 1.0));
      const core::Miss miss = streams_in ? core::streamed_miss : core::waited_miss;
      const double last_level =
          counted(i, events_.last_read_misses) + counted(i, events_.last_write_misses);
      cycles_[i].miss += (misses * miss.first_level + last_level * miss.last_level) /
                         (streams_in ? 1 : habit.misses_at_once);
    }
  }

  double bytes_reached(std::size_t i) const {
    const auto& memory = steps_[i].operation->memory;
    return memory ? counted(i, events_.instructions) * memory->bytes : 0;
  }

  /// In Callgrind's small tables, branches disturb each other according to their addresses. A real
  /// predictor misses at most where a branch leaves its usual way, and where it comes back.
  double mispredictions(std::uint32_t i) const {
    const double simulated = counted(i, events_.conditional_mispredictions) +
                             counted(i, events_.indirect_mispredictions);
    if (simulated == 0) return 0;
    std::vector<double> ways{steps_[i].runs};
    for (const auto& [target, taken] : steps_[i].jumps) ways.push_back(taken);
    for (const auto& [callee, count] : steps_[i].calls) ways.push_back(count);
    // What is left falls through. For a jump through a stub, it is the stub's own instruction.
    ways[0] =
        kind(i) == Kind::branch ? ways[0] - std::accumulate(ways.begin() + 1, ways.end(), 0.0) : 0;
    const double unusual = std::accumulate(ways.begin(), ways.end(), 0.0) - std::ranges::max(ways);
    return std::clamp(2 * unusual, 0.0, simulated);
  }

  void price_alone(std::uint32_t i, bool reads_clock) {
    Cycles& cycles = cycles_[i];
    const double runs = steps_[i].runs;
    switch (kind(i)) {
      case Kind::repeated: {
        const auto& memory = steps_[i].operation->memory;
        cycles.issue += runs * core::repeat_start +
                        (memory && memory->is_written
                             ? bytes_reached(i) * core::repeated_byte
                             : counted(i, events_.instructions) * core::repeated_comparison);
        break;
      }
      case Kind::locked:
        cycles.lock = runs * core::locked;
        break;
      case Kind::serialising:
        cycles.lock = runs * core::serialising;
        break;
      case Kind::system_call:
        cycles.system = runs * (reads_clock ? core::clock_reading : core::system_call);
        break;
      default:
        // The branches that Valgrind counts in the kinds above are its own.
        cycles.branch = mispredictions(i) * core::misprediction;
    }
  }

  std::vector<Step>& steps_;
  const SimulatedEvents& events_;
  std::vector<Cycles> cycles_;
  std::vector<Habit> habits_;
};

}  // namespace

std::vector<Cycles> price_function(std::string_view name, std::vector<Step>& steps,
                                   const SimulatedEvents& events) {
  return Pricer(steps, events)
      .price(contains(name, "clock_gettime") || contains(name, "gettimeofday"));
}

}  // namespace tallygrind::detail
