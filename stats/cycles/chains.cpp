#include "stats/cycles/chains.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "stats/cycles/core.hpp"

namespace tallygrind::detail {
namespace {

using Operations = std::vector<const Operation*>;

/// A value for each register, and for each place in memory whose address a lap does not change.
template <typename Value>
class Storage {
 public:
  explicit Storage(const Operations& lap) {
    for (const Operation* operation : lap) changed_ |= operation->writes | operation->advances;
  }

  template <typename Join>
  Value read(Registers registers, Join join) const {
    Value value{};
    for (; registers != 0; registers &= registers - 1) {
      value = join(value, registers_.at(static_cast<std::size_t>(std::countr_zero(registers))));
    }
    return value;
  }

  /// Null if the lap has not written there.
  const Value* stored(const Operation::Memory& memory) const {
    const auto found = places_.find({memory.registers, memory.offset});
    return found == places_.end() ? nullptr : &found->second;
  }

  bool is_fixed(const Operation::Memory& memory) const {
    return (memory.registers & changed_) == 0;
  }

  void write(const Operation& operation, Value value) {
    for (Registers registers = operation.writes; registers != 0; registers &= registers - 1) {
      registers_.at(static_cast<std::size_t>(std::countr_zero(registers))) = value;
    }
    if (const auto& memory = operation.memory; memory && memory->is_written && is_fixed(*memory)) {
      places_[{memory->registers, memory->offset}] = value;
    }
  }

 private:
  Registers changed_ = 0;
  std::array<Value, 64> registers_{};
  std::map<std::pair<Registers, std::int64_t>, Value> places_;
};

}  // namespace

double carried_latency(const Operations& lap) {
  // A chain can take several laps to close, as when two values are swapped.
  constexpr int laps = 6;
  const auto later = [](double a, double b) { return std::max(a, b); };
  Storage<double> ready(lap);
  double finished = 0;
  double halfway = 0;
  for (int i = 0; i < 2 * laps; ++i) {
    if (i == laps) halfway = finished;
    for (const Operation* operation : lap) {
      double start = ready.read(operation->reads, later);
      if (const auto& memory = operation->memory; memory && memory->is_read) {
        const double* const stored = ready.stored(*memory);
        start = later(start, stored != nullptr
                                 ? *stored + core::store_to_load
                                 : ready.read(memory->registers, later) + core::load_latency);
      }
      const double done = start + core::price_of(*operation).latency;
      ready.write(*operation, done);
      finished = later(finished, done);
    }
  }
  return (finished - halfway) / laps;
}

std::vector<bool> chases_pointers(const Operations& lap) {
  using Loads = std::uint64_t;  // A bit for each, and any after the 64th have none.
  Storage<Loads> sources(lap);
  std::vector<Loads> of_address(lap.size());
  Loads recurring = 0;
  for (int round = 0; round < 3; ++round) {
    Loads load = 1;
    for (std::size_t i = 0; i < lap.size(); ++i) {
      Loads value = sources.read(lap[i]->reads, std::bit_or());
      if (const auto& memory = lap[i]->memory) {
        of_address[i] = sources.read(memory->registers, std::bit_or());
        if (const Loads* stored = sources.stored(*memory); stored != nullptr && memory->is_read) {
          value |= *stored;
        } else if (memory->is_read && !sources.is_fixed(*memory)) {
          recurring |= of_address[i] & load;
          value |= of_address[i] | load;
          load <<= 1U;
        }
      }
      sources.write(*lap[i], value);
    }
  }
  std::vector<bool> chases(lap.size());
  for (std::size_t i = 0; i < lap.size(); ++i) chases[i] = (of_address[i] & recurring) != 0;
  return chases;
}

}  // namespace tallygrind::detail
