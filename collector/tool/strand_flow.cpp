// How calls, returns and jumps open and close the frames of a strand.

#include "collector/tool/settings.hpp"
#include "collector/tool/strand.hpp"

namespace tallygrind::tool {
namespace {

/// Stands for the call, made before counting began or on another stack, that led to `block`.
Exit& unseen_call(Block& block) {
  static constinit Table<Exit> exits;
  return exits.find(
      hash_of(&block), [&](const Exit& known) { return known.block == &block; },
      [&] { return Exit{Exit::Kind::call, 0, &block, block.address - 1}; });
}

}  // namespace

void Strand::on_start(Block& block, const Registers& registers) {
  // Only a handler's stack can be left from its first frame.
  push(edge_for(start_exit, nobody_, block), outer == nullptr ? ~Addr{0} : stack_pointer(registers),
       0, false, registers);
}

[[gnu::always_inline]] inline void Strand::on_call(Exit& exit, Block& block,
                                                   const Registers& registers) {
  const Addr now = stack_pointer(registers) + running->stub_bytes;
  if (now > top_->stack_pointer) [[unlikely]] {
    unwind(now);
  }
  push(edge_for(exit, *top_->node, block), now, exit.return_address, false, registers);
}

[[gnu::always_inline]] inline bool Strand::on_return(Block& block, const Registers& registers) {
  if (top_->return_address != block.address ||
      top_->stack_pointer + return_address_bytes != stack_pointer(registers)) [[unlikely]] {
    return on_stray_return(block, registers);
  }
  for (bool is_last = false; !is_last;) {
    is_last = !top_->was_jumped_to;
    pop(&registers);
  }
  return true;
}

bool Strand::has_left_handler(Addr now) const {
  if (outer == nullptr) return false;
  return stack_bytes != 0 ? now - stack_start > stack_bytes : now > frames_[1].stack_pointer;
}

/// Closes the frames that lie below the stack pointer, as after an exception or `longjmp`.
[[gnu::noinline]] bool Strand::unwind(Addr now) {
  const Frame* const before = top_;
  while (has_real_call() && now > top_->stack_pointer) pop();
  // Where a call pushes nothing, the frame that the landing function had called is level with it.
  if (return_address_bytes == 0 && top_ != before) {
    while (has_real_call() && now == top_->stack_pointer) pop();
  }
  return top_ != before;
}

/// A jump to another function is a call, which returns for both.
void Strand::jump_into(Exit* exit, Block& block, const Registers& registers) {
  // It may be stale if a stack was switched meanwhile.
  if (exit == nullptr || exit->block->object != function_of(top_->key).object) exit = &start_exit;
  Edge& edge = edge_for(*exit, *top_->node, block);
  const std::uint32_t earlier = edge.callee->innermost;
  if (earlier == 0 || frames_[earlier].stack_pointer != top_->stack_pointer ||
      frames_[earlier].return_address != top_->return_address) {
    push(edge, top_->stack_pointer, top_->return_address, true, registers);
    return;
  }
  // Functions that jump to each other in a circle must not fill the stack.
  charge_stubs(edge);
  edge.count += is_collecting() ? 1U : 0U;
  while (depth() != earlier) pop();
  top_->key = edge.key;
}

/// After frames were unwound. If the stack was switched, as for a coroutine, the frame that is left
/// is not that of the code that runs.
void Strand::land_in(Block& block, const Registers& registers) {
  const Function& running_in = function_of(top_->key);
  if (block.object != running_in.object ||
      (block.function().has_symbol && !are_parts_of_one(block.function(), running_in))) {
    jump_into(nullptr, block, registers);
  }
}

[[gnu::noinline]] bool Strand::on_stray_return(Block& block, const Registers& registers) {
  if (!has_real_call()) {
    return_past_start(block, registers);
    return true;
  }
  if (has_left_handler(stack_pointer(registers))) return false;
  if (unwind(stack_pointer(registers))) {
    land_in(block, registers);
  } else if (&block.function() != &function_of(top_->key)) {
    jump_into(nullptr, block, registers);
  }
  return true;
}

/// The function that counting began in has returned. Its caller takes its place, and is charged for
/// the call.
void Strand::return_past_start(Block& block, const Registers& registers) {
  while (depth() > 1) pop();
  const Frame first = *top_;
  more_.grow_to(2);
  const tally::Figures more = more_[1];
  const cycles::Figures simulated_start =
      settings.simulates ? simulated_starts_[1] : cycles::Figures();
  pop();
  on_start(block, registers);
  Node& caller = *top_->node;
  // Under recursion, the call's cost would hold the caller's own.
  if (outer != nullptr || std::exchange(caller.returned_to_in, epoch_) == epoch_ ||
      &caller == first.node || caller.is_glue || !is_collecting()) {
    return;
  }
  Edge& edge = find_edge(unseen_call(block), caller, first.edge->target);
  ++edge.count;
  for (std::size_t event = 0; event < tally::events; ++event) edge.inclusive[event] += more[event];
  edge.inclusive[tally::instructions] += clock() - first.start;
  top_->start = first.start;
  top_->has_more = true;
  more_[1] = more;
  if (!settings.simulates) return;
  cycles::add(edge.simulated_figures(), simulated);
  cycles::subtract(edge.simulated_figures(), simulated_start);
  simulated_starts_[1] = simulated_start;
}

/// Its jump to the function that it has bound is a call by its own caller.
void Strand::leave_resolver(Block& block, const Registers& registers) {
  const Frame resolver = *top_;
  pop();
  push(edge_for(*resolver.edge->exit, *top_->node, block), resolver.stack_pointer,
       resolver.return_address, resolver.was_jumped_to, registers);
}

bool Strand::on_jump(Exit* exit, Block& block, const Registers& registers) {
  const Addr now = stack_pointer(registers);
  if (has_left_handler(now)) [[unlikely]] {
    return false;
  }
  if (now > top_->stack_pointer && unwind(now)) [[unlikely]] {
    land_in(block, registers);
    return true;
  }
  const Function& running_in = function_of(top_->key);
  if (running->stub_cost == 0 && block.object == running_in.object &&
      (!block.is_entry || &block.function() == &running_in)) {
    return true;
  }
  if (top_->edge->role == Role::Kind::resolves && depth() > 1) {
    leave_resolver(block, registers);
  } else {
    jump_into(exit, block, registers);
  }
  return true;
}

bool Strand::on_escape(Block& block, const Registers& registers) {
  deferred_system_calls = 0;
  if (depth() == 0) {
    on_start(block, registers);
    return true;
  }
  if (has_left_handler(stack_pointer(registers))) return false;
  unwind(stack_pointer(registers));
  land_in(block, registers);
  return true;
}

}  // namespace tallygrind::tool
