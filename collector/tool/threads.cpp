#include "collector/tool/threads.hpp"

namespace tallygrind::tool {
namespace {

constexpr int first_shadow = 1;

constinit List<Strand*> strands;
/// By thread: its own strand, or that of the handler that it is in.
constinit List<Strand*> innermost_strands;
Strand* running_strand = nullptr;
bool counts_now = false;

Strand& new_strand(ThreadId thread, Strand* interrupted) {
  auto* const strand =
      new (VG_(perm_malloc)(sizeof(Strand), alignof(Strand))) Strand(thread, interrupted);
  strand->collect(counts_now);
  strands.push(strand);
  return *strand;
}

Strand& leave_handler(Strand& handler) {
  handler.restart();
  return *(innermost_strands[handler.thread] = handler.outer);
}

void leave_all_handlers(ThreadId thread) {
  for (Strand* strand = &strand_of(thread); strand->outer != nullptr;) {
    strand = &leave_handler(*strand);
  }
}

void start_running(ThreadId thread, ULong /*blocks*/) {
  running_strand = &strand_of(thread);
  VG_(set_shadow_regs_area)(thread, first_shadow, 0, sizeof(Running),
                            reinterpret_cast<const UChar*>(&running_strand->saved));
}

void stop_running(ThreadId thread, ULong /*blocks*/) {
  VG_(get_shadow_regs_area)(thread, reinterpret_cast<UChar*>(&running_strand->saved), first_shadow,
                            0, sizeof(Running));
  running_strand->running = &running_strand->saved;
}

// As in Callgrind, it goes on from where the last thread with this id ended, and is charged for that
// one's last block.
void create_thread(ThreadId /*parent*/, ThreadId child) { leave_all_handlers(child); }

void enter_handler(ThreadId thread, Int /*signal*/, Bool is_on_signal_stack) {
  Strand& interrupted = strand_of(thread);
  if (interrupted.inner == nullptr) interrupted.inner = &new_strand(thread, &interrupted);
  Strand& handler = *(innermost_strands[thread] = interrupted.inner);
  handler.collect(counts_now);
  handler.stack_start = VG_(thread_get_altstack_min)(thread);
  handler.stack_bytes = is_on_signal_stack != 0 ? VG_(thread_get_altstack_size)(thread) : 0;
}

void return_from_handler(ThreadId thread, Int /*signal*/) {
  if (Strand& strand = strand_of(thread); strand.outer != nullptr) leave_handler(strand);
}

/// Valgrind does not tell of a handler that is left by `longjmp`.
[[gnu::noinline]] void escape_handlers(Block& block, const Registers& registers) {
  for (bool has_landed = false; !has_landed;) {
    Strand& handler = *running_strand;
    Running* const shadow = handler.running;
    handler.saved = *shadow;
    handler.running = &handler.saved;
    running_strand = &leave_handler(handler);
    *shadow = {.key = key_of(start_exit), .total = running_strand->saved.total};
    running_strand->running = shadow;
    has_landed = running_strand->on_escape(block, registers);
  }
}

[[gnu::noinline]] bool arrive_otherwise(Strand& strand, Exit* exit, Block& block,
                                        const Registers& registers) {
  if (exit == nullptr) return strand.on_jump(strand.running->jump, block, registers);
  if (exit->kind == Exit::Kind::deferred) strand.charge_deferred(*exit);
  if (exit->kind != Exit::Kind::start) return strand.on_jump(exit, block, registers);
  strand.on_start(block, registers);
  return true;
}

}  // namespace

void arrive(Block* block, Registers* registers) {
  Strand& strand = *running_strand;
  Running& running = *(strand.running = reinterpret_cast<Running*>(registers + 1));
  Exit* const exit =
      (running.key & exit_bit) != 0 ? reinterpret_cast<Exit*>(running.key - exit_bit) : nullptr;
  bool stays = true;
  if (exit != nullptr && exit->kind == Exit::Kind::call) {
    strand.on_call(*exit, *block, *registers);
  } else if (exit != nullptr && exit->kind == Exit::Kind::return_) {
    stays = strand.on_return(*block, *registers);
  } else {
    stays = arrive_otherwise(strand, exit, *block, *registers);
  }
  if (!stays) [[unlikely]] escape_handlers(*block, *registers);
  running.key = running_strand->key();
  if (block->key != running.key) [[unlikely]] give_to(*block, running.key);
}

void track_threads() {
  VG_(track_start_client_code)(start_running);
  VG_(track_stop_client_code)(stop_running);
  VG_(track_pre_thread_ll_create)(create_thread);
  VG_(track_pre_deliver_signal)(enter_handler);
  VG_(track_post_deliver_signal)(return_from_handler);
}

const List<Strand*>& all_strands() { return strands; }

Strand& strand_of(ThreadId thread) {
  innermost_strands.grow_to(thread + 1);
  if (innermost_strands[thread] == nullptr) {
    innermost_strands[thread] = &new_strand(thread, nullptr);
  }
  return *innermost_strands[thread];
}

bool is_counting() { return counts_now; }

void set_counting(bool counts) {
  if (std::exchange(counts_now, counts) == counts) return;
  for (Strand* const strand : strands) {
    leave_all_handlers(strand->thread);
    strand->restart();
    strand->collect(counts);
  }
}

void end_threads_but(ThreadId thread) {
  for (Strand* const strand : strands) {
    if (strand->thread == thread) continue;
    leave_all_handlers(strand->thread);
    strand->restart();
  }
}

}  // namespace tallygrind::tool
