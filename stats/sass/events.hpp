#pragma once

#include <array>
#include <tallygrind/callgrind_stats.hpp>

/// A kernel's static figures are a profile whose functions are opcodes, so that they are saved,
/// compared and gated like any other counts.
namespace tallygrind::detail::sass {

inline constexpr const char* instructions = "Sass";
inline constexpr const char* registers = "Registers";
inline constexpr const char* shared_bytes = "Shared";
inline constexpr const char* stack_bytes = "Stack";
inline constexpr const char* spills = "Spills";
inline constexpr const char* widest_load = "WidestLoad";
inline constexpr const char* widest_store = "WidestStore";

/// The events "Load8" to "Store256" count accesses to global memory of each width.
inline constexpr std::array widths{8, 16, 32, 64, 128, 256};

/// Holds the figures that belong to no opcode.
inline constexpr const char* whole_kernel = "(kernel)";

/// Every event of a kernel, in the order of its profile.
std::vector<Event> events();

}  // namespace tallygrind::detail::sass
