#pragma once

#include <array>
#include <tallygrind/comparison.hpp>

/// A kernel's static figures are a profile whose functions are opcodes, so that they are saved,
/// compared and gated like any other counts.
namespace tallygrind::detail::sass {

inline constexpr std::string_view instructions = "Sass";
inline constexpr std::string_view registers = "Registers";
inline constexpr std::string_view shared_bytes = "Shared";
inline constexpr std::string_view stack_bytes = "Stack";
inline constexpr std::string_view spills = "Spills";
inline constexpr std::string_view widest_load = "WidestLoad";
inline constexpr std::string_view widest_store = "WidestStore";

/// The events "Load8" to "Store256" count accesses to global memory of each width.
inline constexpr std::array widths{8, 16, 32, 64, 128, 256};

/// Holds the figures that belong to no opcode.
inline constexpr std::string_view whole_kernel = "(kernel)";

/// Gated at no change for the worse, unless the configuration sets another limit.
inline constexpr std::array guarded{spills, stack_bytes, widest_load, widest_store};

inline constexpr const char* caveat =
    "A static count is not speed: loops, caches and occupancy are not in it. Widths, registers and "
    "spills say more.";

inline bool is_better_higher(std::string_view event) {
  return event == widest_load || event == widest_store;
}

inline bool is_kernel(const std::optional<CallgrindStats>& counts) {
  return counts && counts->profile.find_event(instructions) == 0U;
}

inline bool is_kernel(const BenchmarkDiff& diff) {
  return !diff.latest.events.empty() && diff.latest.events[0].first == instructions;
}

}  // namespace tallygrind::detail::sass
