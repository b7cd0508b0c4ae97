#pragma once

#include <cstdint>

/// Addresses change counts: string routines branch on alignment, and tables hash pointers. These
/// functions make them independent of all that came before. They do nothing outside Valgrind.
namespace tallygrind::runtime {

/// The address from which new memory comes.
enum class Region : std::uint64_t {
  start_up = 1ULL << 32U,
  warm_up = 2ULL << 32U,
  benchmark = 3ULL << 32U,
  after_setup = 6ULL << 32U
};

/// Makes `malloc` and `mmap` start afresh at `region`, by using up all that lies before it.
void pin_memory(Region region);

/// Calls `function` with the stack pointer at a fixed address, clear of the arguments and the
/// environment, whose size would otherwise shift it.
void call_on_pinned_stack(void (*function)());

}  // namespace tallygrind::runtime
