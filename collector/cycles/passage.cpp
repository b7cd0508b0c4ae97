#include "collector/cycles/passage.hpp"

#include <algorithm>

namespace tallygrind::cycles {
namespace {

/// The core joins a branch to the comparison before it.
bool is_joined(const Operation& before, const Operation& operation) {
  return operation.kind == Kind::branch && before.kind == Kind::simple &&
         (before.results[0] == flags_register || before.results[1] == flags_register);
}

Step::Shape shape_of(const Operation& operation, std::span<const Access> accesses) {
  using enum Step::Shape;
  if (operation.kind >= Kind::repeated_copy || operation.advances || accesses.size() > 1) {
    return other;
  }
  if (accesses.empty()) return computes;
  if (accesses[0].reads) return accesses[0].writes ? other : loads;
  return stores;
}

/// Adds to `busy` how long it keeps each unit so, and gives the longest.
Time occupy(std::array<Time, table::units>& busy, const Operation& operation,
            std::span<const Access> accesses) {
  Time longest = 0;
  const auto add = [&](table::Unit unit, Time time) {
    busy[unit] += time;
    longest = std::max(longest, time);
  };
  const table::Price price = table::price_of(operation.kind);
  const bool is_widened = operation.is_wide && price.unit == table::float_divider;
  add(price.unit, is_widened ? table::widened(price.occupancy) : price.occupancy);
  if (operation.kind == Kind::repeated_copy) return longest;
  for (const Access& access : accesses) {
    if (access.reads) add(table::loader, table::transfer_of(operation).load_occupancy);
    if (access.writes) add(table::storer, table::transfer_of(operation).store_occupancy);
  }
  return longest;
}

Time fetch_time(const Operation& taken) {
  if (taken.is_indirect) return table::indirect_branch;
  return taken.kind >= Kind::call ? table::call_or_return : table::taken_branch;
}

}  // namespace

Passage::Passage(std::uint64_t start, std::uint64_t name, std::span<Step> all_steps,
                 std::span<const Access> all_accesses, Habit& known)
    : steps(all_steps),
      timed_steps(all_steps.size()),
      address(start),
      end(start),
      identity(name),
      habit(&known),
      accesses(all_accesses) {
  std::array<Time, table::units> busy{};
  Time most = 0;
  std::size_t next_access = 0;
  for (std::size_t i = 0; i < all_steps.size(); ++i) {
    Step& step = all_steps[i];
    const Operation& operation = step.operation;
    const std::span<const Access> own = accesses.subspan(next_access, step.access_count);
    step.shape = shape_of(operation, own);
    step.first_bytes = own.empty() ? 0 : own[0].bytes;
    step.index = static_cast<std::uint8_t>(i);
    step.can_rename = operation.has_base && !operation.uses_vectors && step.first_bytes >= 4;
    step.slot = table::slot;
    if (i != 0 && is_joined(steps[i - 1].operation, operation)) {
      step.slot = 0;
      timed_steps = i;
    }
    step.latency = static_cast<std::uint16_t>(table::price_of(operation.kind).latency);
    step.load_latency = static_cast<std::uint16_t>(table::transfer_of(operation).load_latency);
    step.offset = static_cast<std::uint16_t>(std::exchange(end, end + step.length) - address);
    step.first_access =
        static_cast<std::uint16_t>(std::exchange(next_access, next_access + own.size()));
    const Time weight = occupy(busy, operation, own);
    for (const Access& access : own) ++(access.writes ? write_count : read_count);
    // A repeated instruction is taken in once, and not for each element.
    if (operation.kind == Kind::repeated_copy || operation.kind == Kind::repeated_search) {
      step.slot = 0;
    }
    issue_time += step.slot;
    if (weight >= most) heaviest = static_cast<std::uint16_t>(i);
    most = std::max(most, weight);
  }
  const Time busiest = *std::max_element(busy.begin(), busy.end());
  overload = static_cast<std::uint32_t>(busiest - std::min(busiest, Units::most_load));
  issue_time += overload;
  loads[0] = Units::load_of(busy);
  busy[table::fetcher] = fetch_time(steps.back().operation);
  loads[1] = steps.back().operation.branches() ? Units::load_of(busy) : loads[0];
}

Figures Passage::fixed_figures(std::size_t step) const {
  Figures figures{};
  figures[issuing] = steps[step].slot + (step == heaviest ? overload : 0);
  for (const Access& access :
       accesses.subspan(steps[step].first_access, steps[step].access_count)) {
    ++figures[access.writes ? writes : reads];
  }
  figures[conditional_branches] = steps[step].operation.kind == Kind::branch ? 1 : 0;
  figures[indirect_branches] = steps[step].operation.is_indirect ? 1 : 0;
  return figures;
}

}  // namespace tallygrind::cycles
