// What happens as a function with a role is entered and left.

#include "collector/tool/dump.hpp"
#include "collector/tool/heap.hpp"
#include "collector/tool/strand.hpp"
#include "collector/tool/threads.hpp"

namespace tallygrind::tool {

[[gnu::noinline]] void Strand::begin_role(const Registers& registers) {
  const Function& function = top_->edge->target->function();
  const Role& role = function.role;
  const Arguments arguments = arguments_in(registers);
  const auto argument = [&](std::uint8_t index, Addr otherwise) {
    return index == Role::no_argument ? otherwise : arguments[index];
  };
  if (top_->edge->role == Role::Kind::evaluates) {
    top_->evaluated = arguments[1];
    return;
  }
  // A stack that begins or is switched to within a function has not called it.
  if (top_->edge->exit == &start_exit || !is_counting()) return;
  using enum Role::Kind;
  switch (role.kind) {
    case frees:
      heap.remove(arguments[0]);
      return;
    case unfollowed:
      if (!allocating_.is_active && is_collecting()) note_unfollowed(function);
      return;
    case allocates:
      // One of them may call another, as `new` does `malloc`. That is one allocation.
      if (allocating_.is_active) return;
      allocating_ = {true, arguments[role.size] * argument(role.factor, 1),
                     argument(role.old_block, 0), 0, argument(role.place, 0)};
      if (allocating_.old_block != 0) allocating_.old_size = heap.remove(allocating_.old_block);
      break;
    case forks:
      if (top_->outer != 0) return;
      dump(tally::Dump::Cause::fork);
      ++forking;
      break;
    case left_out:
      if (top_->outer != 0) return;
      collect(!is_collecting());
      break;
    default:
      return;
  }
  top_->has_more = top_->has_role = true;
}

[[gnu::noinline]] void Strand::end_role(Edge& edge, const Registers* returned) {
  if (edge.role == Role::Kind::forks) --forking;
  if (edge.role == Role::Kind::left_out) collect(!is_collecting());
  if (edge.role != Role::Kind::allocates) return;
  allocating_.is_active = false;
  Addr block = returned == nullptr ? 0 : returned_value(*returned);
  if (allocating_.place != 0 && returned != nullptr) {
    block = static_cast<int>(block) == 0 ? *reinterpret_cast<const Addr*>(allocating_.place) : 0;
  }
  if (block == 0) {
    const bool stays = allocating_.size != 0 && allocating_.old_size != 0;
    if (stays) heap.add(allocating_.old_block, allocating_.old_size);
  } else if (is_collecting()) {
    charge(edge, tally::allocations, 1);
    charge(edge, tally::bytes, allocating_.size);
    if (const Count rise = heap.add(block, allocating_.size); rise != 0) {
      charge(edge, tally::rise_of_peak, rise);
    }
  }
}

}  // namespace tallygrind::tool
