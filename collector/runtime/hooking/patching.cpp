#include "collector/runtime/hooking/patching.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "collector/runtime/job.hpp"
#include "collector/runtime/processor.hpp"

namespace tallygrind::runtime {
namespace {

/// A virtual table begins with an offset and the type's description.
constexpr std::size_t words_before_slots = 2;

void make_writable(void* start, std::size_t size, int protection) {
  const auto page = static_cast<std::uintptr_t>(::getpagesize());
  const std::uintptr_t within = reinterpret_cast<std::uintptr_t>(start) % page;
  // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): other code on the page must still run.
  if (::mprotect(static_cast<char*>(start) - within, within + size, protection | PROT_WRITE) != 0) {
    fail("this system does not let tallygrind put its hooks into the program");
  }
}

std::array<unsigned char, 16> jump_to(void* target) {
  std::array<unsigned char, 16> code = processor::far_jump;
  std::memcpy(&code[8], static_cast<void*>(&target), sizeof target);
  return code;
}

}  // namespace

void Detour::install(Symbol function, void* replacement) {
  if (function.size < other_code_.size()) fail("a function of the harness is too short to hook");
  function_ = function;
  other_code_ = jump_to(replacement);
  make_writable(function.address, other_code_.size(), PROT_READ | PROT_EXEC);
  toggle();
}

void Detour::toggle() {
  auto* const code = static_cast<unsigned char*>(function_.address);
  std::swap_ranges(other_code_.begin(), other_code_.end(), code);
  __builtin___clear_cache(reinterpret_cast<char*>(code),
                          reinterpret_cast<char*>(code + other_code_.size()));
  VALGRIND_DISCARD_TRANSLATIONS(code, other_code_.size());
}

void** slots_of(Symbol table) { return static_cast<void**>(table.address) + words_before_slots; }

int slot_of(Symbol table, Symbol function) {
  if (!table || !function) return -1;
  const std::size_t words = table.size / sizeof(void*);
  void** const end = static_cast<void**>(table.address) + words;
  void** const found = std::find(slots_of(table), end, function.address);
  return found == end ? -1 : static_cast<int>(found - slots_of(table));
}

void* replace_slot(void** slots, int slot, void* replacement) {
  // In a program that is not position-independent, tables may share their pages with code.
  make_writable(static_cast<void*>(slots + slot), sizeof(void*), PROT_READ | PROT_EXEC);
  return std::exchange(slots[slot], replacement);
}

}  // namespace tallygrind::runtime
