#include "collector/tool/threads.hpp"

#include "collector/tool/settings.hpp"

namespace tallygrind::tool {
namespace {

constexpr int first_shadow = 1;

constinit List<Strand*> strands;
/// By thread: its own strand, or that of the handler that it is in.
constinit List<Strand*> innermost_strands;
Strand* running_strand = nullptr;
bool counts_now = false;

Running& shadow_of(Registers* registers) { return *reinterpret_cast<Running*>(registers + 1); }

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

// As in Callgrind, it goes on from where the last thread with this id ended, and is charged for
// that one's last block.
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

/// False if that has left a signal handler for good.
bool follow(Strand& strand, Exit* exit, Block& block, const Registers& registers) {
  if (exit == nullptr) return strand.on_jump(strand.running->jump, block, registers);
  switch (exit->kind) {
    case Exit::Kind::call:
      strand.on_call(*exit, block, registers);
      return true;
    case Exit::Kind::return_:
      return strand.on_return(block, registers);
    case Exit::Kind::start:
      strand.on_start(block, registers);
      return true;
    case Exit::Kind::deferred:
      strand.charge_deferred(*exit);
      break;
    case Exit::Kind::jump:
      break;
  }
  return strand.on_jump(exit, block, registers);
}

[[gnu::noinline]] void arrive_in_general(Block* block, Registers* registers) {
  Strand& strand = *running_strand;
  Running& running = *(strand.running = &shadow_of(registers));
  Exit* const exit = exit_in(running.key);
  if (!follow(strand, exit, *block, *registers)) [[unlikely]] {
    escape_handlers(*block, *registers);
  }
  running.key = running_strand->key();
  if (block->key != running.key) give_to(*block, running.key);
}

// One function for each usual way of arriving lets the processor predict their branches.

[[gnu::noinline]] void arrive_by_call(Block* block, Registers* argument);

[[gnu::noinline]] void arrive_by_return(Block* block, Registers* argument) {
  Registers* const registers = registers_from(argument);
  Running& live = shadow_of(registers);
  const Exit* const exit = exit_in(live.key);
  if (exit == nullptr || exit->kind != Exit::Kind::return_) [[unlikely]] {
    arrive_by_call(block, registers);
  } else if (!running_strand->try_plain_return(*block, *registers, live)) [[unlikely]] {
    arrive_in_general(block, registers);
  } else if (block->key != live.key) [[unlikely]] {
    give_to(*block, live.key);
  }
}

void arrive_by_call(Block* block, Registers* argument) {
  Registers* const registers = registers_from(argument);
  Running& live = shadow_of(registers);
  const Exit* const exit = exit_in(live.key);
  if (exit == nullptr || !running_strand->try_plain_call(*exit, *block, *registers, live))
      [[unlikely]] {
    arrive_in_general(block, registers);
  } else if (block->key != live.key) [[unlikely]] {
    give_to(*block, live.key);
  }
}

/// The quick ways know nothing of the model's figures.
void arrive_simulating(Block* block, Registers* argument) {
  arrive_in_general(block, registers_from(argument));
}

}  // namespace

Arrive* arrival_for(const Block& block, const Strand& strand) {
  if (settings.simulates) return arrive_simulating;
  const Exit* const exit = exit_in(strand.running->key);
  const bool is_called = block.is_entry || (exit != nullptr && exit->kind == Exit::Kind::call);
  return is_called ? arrive_by_call : arrive_by_return;
}

void store_position(Addr evaluated, Count position, Registers* argument) {
  running_strand->running = &shadow_of(registers_from(argument));
  running_strand->move_to(evaluated, position);
}

void track_threads() {
  VG_(track_start_client_code)(start_running);
  VG_(track_stop_client_code)(stop_running);
  VG_(track_pre_thread_ll_create)(create_thread);
  VG_(track_pre_deliver_signal)(enter_handler);
  VG_(track_post_deliver_signal)(return_from_handler);
}

const List<Strand*>& all_strands() { return strands; }

Strand& current_strand() { return *running_strand; }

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
