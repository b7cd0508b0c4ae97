#include "collector/tool/chance.hpp"

#include "collector/tool/threads.hpp"

namespace tallygrind::tool {
namespace {

constinit Chances chances;
/// By descriptor.
constinit List<bool> is_random_device;

// Every `malloc` draws a key as it starts, and nothing that is counted depends on it.
void note_in(const Strand& strand, Count& count) {
  if (strand.is_collecting() && !strand.is_within_library()) ++count;
}

void note_instruction(Count* count) { note_in(strand_of(VG_(get_running_tid)()), *count); }

void note_opening(UWord path, UWord descriptor) {
  is_random_device.grow_to(descriptor + 1);
  is_random_device[descriptor] =
      VG_(string_match)("/dev/*random", reinterpret_cast<const char*>(path)) != 0;
}

}  // namespace

// Valgrind hides the kernel's shortcuts, so a clock is always read by a system call.
void watch_system_call(ThreadId thread, UInt number, const UWord* arguments, UWord result) {
  const bool is_random = arguments[0] < is_random_device.size() && is_random_device[arguments[0]];
  switch (number) {
#ifdef __NR_open
    case __NR_open:
      note_opening(arguments[0], result);
      break;
    case __NR_time:
#endif
    case __NR_clock_gettime:
    case __NR_gettimeofday:
    case __NR_times:
    case __NR_getrusage:
      note_in(strand_of(thread), chances.clock_reads);
      break;
    case __NR_openat:
      note_opening(arguments[1], result);
      break;
    case __NR_close:
      if (is_random) is_random_device[arguments[0]] = false;
      break;
    case __NR_read:
      if (is_random) note_in(strand_of(thread), chances.random_draws);
      break;
    case __NR_getrandom:
      if (result != 0) note_in(strand_of(thread), chances.random_draws);
      break;
    default:
      break;
  }
}

IRDirty* note_of_chance(const IRStmt& statement, const Block& block) {
  if (statement.tag != Ist_Dirty) return nullptr;
  const auto is = [&](const char* glob) {
    return VG_(string_match)(glob, statement.Ist.Dirty.details->cee->name) != 0;
  };
  // The loader times its own start.
  const bool is_loader =
      block.object != nullptr && VG_(string_match)("*/ld-*.so*", block.object->path) != 0;
  const Count* count = nullptr;
  if ((is("*RDTSC*") || is("*CNTVCT*")) && !is_loader) count = &chances.clock_reads;
  if (is("*RDRAND*") || is("*RDSEED*")) count = &chances.random_draws;
  if (count == nullptr) return nullptr;
  return unsafeIRDirty_0_N(0, "note_instruction", reinterpret_cast<void*>(note_instruction),
                           mkIRExprVec_1(mkIRExpr_HWord(reinterpret_cast<HWord>(count))));
}

Chances take_chances() { return std::exchange(chances, {}); }

}  // namespace tallygrind::tool
