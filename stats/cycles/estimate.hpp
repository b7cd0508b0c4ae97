#pragma once

#include <functional>
#include <string>

#include "stats/cycles/operation.hpp"
#include "stats/profile/callgrind_reader.hpp"

namespace tallygrind::detail {

/// Results say which model made their cycles, and a comparison across two says so.
inline constexpr const char* cycle_model_revision = "1";
inline constexpr std::string_view modelled_cycles_event = "Cycles";

/// The instruction at an address of an object. Null if it cannot be read.
using Decode =
    std::function<const Operation*(const std::string& object_path, std::uint64_t address)>;

/// Adds "Cycles" and its causes to a profile that has jumps and both simulations, and keeps the
/// instructions of its costliest functions.
void add_cycles(ProfileFile& file, const Decode& decode);

}  // namespace tallygrind::detail
