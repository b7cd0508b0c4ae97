#pragma once

#include "collector/cycles/core.hpp"
#include "collector/tool/graph.hpp"

/// Runs the model of cycles on the code as it runs, and keeps what it charges each instruction.
namespace tallygrind::tool {

struct Account;

/// A block, as far as one of its ways out.
struct Route {
  cycles::Passage passage;
  /// The account that was used last, and the key that it was for.
  Key key = exit_bit;
  Account* account = nullptr;
};

/// Translated code leaves here the address of each access of a block, and then calls `simulate`.
inline constinit std::array<std::uint64_t, 2048> accessed{};
/// `key` is that of the block.
void simulate(Route* route, Addr target, Key key);
/// As its instructions are, the figures of a stub are booked to the call that goes through it.
void simulate_stub(Route* route, Addr target);

void drain_core();
void empty_caches();

/// Gives the figures of each instruction since the last time, and forgets them.
using TakeSimulated = void(Node& node, Addr address, const cycles::Figures& figures);
void take_simulated(TakeSimulated* take);

}  // namespace tallygrind::tool
