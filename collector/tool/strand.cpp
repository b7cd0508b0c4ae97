// The frames of a strand, and what they cost.

#include "collector/tool/strand.hpp"

#include "collector/tool/routines.hpp"
#include "collector/tool/settings.hpp"

namespace tallygrind::tool {

Strand::Strand(ThreadId thread_id, Strand* interrupted) : thread(thread_id), outer(interrupted) {
  nobody_.strand = this;
  frames_.grow_to(16);
  top_ = frames_.begin();
  last_ = frames_.end() - 1;
  top_->node = &nobody_;
  top_->stack_pointer = ~Addr{0};
  saved.key = key_of(start_exit);
}

void Strand::restart() {
  while (depth() != 0) pop();
  *running = {.key = key_of(start_exit), .total = running->total};
  deferred_system_calls = 0;
  ++epoch_;
}

void Strand::settle() {
  for (Frame* frame = top_; frame != frames_.begin(); --frame) {
    book(*frame, clock());
    if (frame->has_more) book_more(*frame);
    if (settings.simulates) book_simulated(*frame);
    frame->start = clock();
  }
  ++epoch_;
}

void Strand::relist() {
  for (const Frame* frame = top_; frame != frames_.begin(); --frame) list_edge(*frame->edge);
}

void Strand::collect(bool collects) {
  if (collects == is_collecting()) return;
  if (collects) running->total = paused_at_;
  paused_at_ = running->total;
  pause_bit_ = collects ? 0 : uncounted_bit;
  if ((running->key & exit_bit) == 0) running->key = key();
}

[[gnu::noinline]] void Strand::grow() {
  const std::uint32_t kept = depth();
  frames_.grow_to(2 * frames_.size());
  top_ = &frames_[kept];
  last_ = frames_.end() - 1;
}

[[gnu::always_inline]] inline void Strand::open(Edge& edge, Addr stack_pointer, Addr return_address,
                                                bool is_jump, Count now) {
  Node& node = *edge.callee;
  const std::uint32_t new_depth = depth() + 1;
  Frame& frame = *++top_;
  frame.node = &node;
  frame.edge = &edge;
  frame.key = edge.key;
  frame.stack_pointer = stack_pointer;
  frame.return_address = return_address;
  frame.start = now;
  frame.outer = std::exchange(node.innermost, new_depth);
  frame.was_jumped_to = is_jump;
  frame.has_more = frame.has_role = frame.is_request = false;
}

[[gnu::always_inline]] inline void Strand::begin_request(const Block& entry,
                                                         const Registers& registers, Count now) {
  if (request_.routine != nullptr) return;
  request_ = {entry.known_function, arguments_in(registers), now};
  top_->is_request = true;
}

[[gnu::always_inline]] inline void Strand::end_request(const Registers* returned, Count now) {
  Function& routine = *std::exchange(request_.routine, nullptr);
  if (returned == nullptr) return;
  if (is_collecting()) [[likely]] {
    add_request(routine, request_.arguments, returned_value(*returned), now - request_.start);
  } else {
    skip_request(routine, request_.arguments, returned_value(*returned));
  }
}

bool Strand::is_within_library() const {
  for (const Frame* frame = top_; frame != frames_.begin() && top_ - frame < 6; --frame) {
    if (is_steady(frame->node->function->name)) return true;
  }
  return request_.routine != nullptr;
}

void Strand::push(Edge& edge, Addr stack_pointer, Addr return_address, bool is_jump,
                  const Registers& registers) {
  if (top_ == last_) grow();
  charge_stubs(edge);
  edge.count += is_collecting() ? 1U : 0U;
  open(edge, stack_pointer, return_address, is_jump, clock());
  if (settings.simulates) start_simulated();
  if (edge.role != Role::Kind::none) begin_role(registers);
  if (edge.is_request) begin_request(*edge.target, registers, clock());
}

[[gnu::always_inline]] inline bool Strand::try_plain_call(const Exit& exit, const Block& block,
                                                          const Registers& registers,
                                                          Running& live) {
  const Addr stack_pointer = tool::stack_pointer(registers);
  Edge* const edge = exit.edge;
  if (edge == nullptr || edge->target != &block || edge->caller != top_->node ||
      edge->role != Role::Kind::none || stack_pointer > top_->stack_pointer || top_ == last_ ||
      (pause_bit_ | live.stub_bytes) != 0) [[unlikely]] {
    return false;
  }
  const bool is_jump = exit.kind == Exit::Kind::jump;
  if (exit.kind != Exit::Kind::call && (!is_jump || edge->callee->innermost != 0)) [[unlikely]] {
    return false;
  }
  Count now = live.total;
  if (const Count stubs = live.stub_cost; stubs != 0) {
    live.stub_cost = 0;
    live.total = now += stubs;
    edge->own[tally::instructions] += stubs;
  }
  ++edge->count;
  open(*edge, is_jump ? top_->stack_pointer : stack_pointer,
       is_jump ? top_->return_address : exit.return_address, is_jump, now);
  if (edge->is_request) begin_request(block, registers, now);
  live.key = edge->key;
  return true;
}

// An instruction is booked once to each function on the stack: to the call that its innermost frame
// is making. So what comes back into a function is taken from the call that led there.
[[gnu::always_inline]] inline void Strand::book(const Frame& frame, Count now) {
  const Count cost = now - frame.start;
  frame.edge->inclusive[tally::instructions] += cost;
  if (frame.outer != 0) {
    frames_[frame.outer + 1].edge->inclusive[tally::instructions] -= cost;
  } else {
    frame.node->inclusive += cost;
  }
}

[[gnu::noinline]] void Strand::book_more(Frame& frame) {
  const auto at = static_cast<std::size_t>(&frame - frames_.begin());
  if (at >= more_.size()) return;
  for (std::size_t event = tally::system_calls; event < tally::events; ++event) {
    const Count amount = std::exchange(more_[at][event], 0);
    if (amount == 0) continue;
    frame.edge->inclusive[event] += amount;
    if (frame.outer != 0) frames_[frame.outer + 1].edge->inclusive[event] -= amount;
    more_[at - 1][event] += amount;
    frames_[at - 1].has_more = true;
  }
}

void Strand::start_simulated() {
  simulated_starts_.grow_to(depth() + 1);
  simulated_starts_[depth()] = simulated;
}

[[gnu::noinline]] void Strand::book_simulated(const Frame& frame) {
  cycles::Figures cost = simulated;
  cycles::subtract(
      cost, std::exchange(simulated_starts_[static_cast<std::size_t>(&frame - frames_.begin())],
                          simulated));
  cycles::add(frame.edge->simulated_figures(), cost);
  if (frame.outer != 0) cycles::subtract(frames_[frame.outer + 1].edge->simulated_figures(), cost);
}

[[gnu::always_inline]] inline bool Strand::try_plain_return(const Block& block,
                                                            const Registers& registers,
                                                            Running& live) {
  if (top_->return_address != block.address ||
      top_->stack_pointer + return_address_bytes != stack_pointer(registers) || pause_bit_ != 0)
      [[unlikely]] {
    return false;
  }
  while (!top_->has_more) {
    const Frame& frame = *top_--;
    book(frame, live.total);
    frame.node->innermost = frame.outer;
    if (frame.is_request) end_request(&registers, live.total);
    if (!frame.was_jumped_to) {
      live.key = top_->key;
      return true;
    }
  }
  return false;
}

Addr Strand::likely_return_address() const {
  const Exit* const exit = exit_in(running->key);
  if (exit == nullptr) return top_->return_address;
  if (exit->kind == Exit::Kind::call) return exit->return_address;
  if (exit->kind != Exit::Kind::return_ || !has_real_call()) return top_->return_address;
  const Frame* frame = top_;
  while (frame->was_jumped_to) --frame;
  return (frame - 1)->return_address;
}

[[gnu::always_inline]] inline void Strand::pop(const Registers* returned) {
  Frame& frame = *top_--;
  book(frame, clock());
  if (settings.simulates) book_simulated(frame);
  frame.node->innermost = frame.outer;
  if (frame.is_request) end_request(returned, clock());
  if (frame.has_more) [[unlikely]] {
    book_more(frame);
    if (frame.has_role) end_role(*frame.edge, returned);
  }
}

void Strand::charge(Edge& site, tally::Event event, Count amount) {
  site.own[event] += amount;
  more_.grow_to(depth() + 1);
  more_[depth()][event] += amount;
  top_->has_more = true;
}

// Like Callgrind, we take a stub for a part of the call that goes through it.
[[gnu::always_inline]] inline void Strand::charge_stubs(Edge& edge) const {
  const Count cost = std::exchange(running->stub_cost, 0);
  running->stub_bytes = 0;
  running->total += cost;
  if (is_collecting()) edge.own[tally::instructions] += cost;
}

void Strand::move_to(Addr evaluated, Count position) {
  if (depth() == 0 || top_->edge->role != Role::Kind::evaluates || top_->evaluated != evaluated ||
      top_->node->position == position + 1) {
    return;
  }
  const Frame left = *top_;
  pop();
  open(find_edge(*left.edge->exit, *top_->node, left.edge->target, position + 1),
       left.stack_pointer, left.return_address, left.was_jumped_to, clock());
  if (settings.simulates) start_simulated();
  top_->key = left.key;
}

void Strand::charge_deferred(Exit& exit) {
  const Count system_calls = std::exchange(deferred_system_calls, 0);
  if (!is_collecting()) return;
  Block& block = *exit.block;
  if (block.key != key()) give_to(block, key());
  for (Run& run : block.runs().first(exit.runs)) ++run.count;
  running->total += block.runs()[exit.runs - 1U].end;
  if (system_calls != 0) {
    charge(find_edge(exit, *top_->node, nullptr), tally::system_calls, system_calls);
  }
}

}  // namespace tallygrind::tool
