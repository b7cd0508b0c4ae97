#pragma once

#include "stats/compare/tally.hpp"

/// What the allocator spends on the same requests depends on what setup left in the heap.
namespace tallygrind::detail {

/// After a large `free`, glibc looks whether it can shrink the heap, by a path that depends on how
/// much lies free at its top. If the sides free equally often and differ in that, this gives the
/// noise patterns that leave it out of both. Pinning it would move saved counts.
std::vector<std::string> trimming_noise(const Sides& sides);

/// Whether all that changed is the cost of the allocator's own code, for as many calls.
bool is_only_allocators(const std::vector<DiffRow>& rows);

}  // namespace tallygrind::detail
