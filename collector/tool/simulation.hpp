#pragma once

#include "collector/cycles/core.hpp"
#include "collector/tool/graph.hpp"

/// Runs the model of cycles on the code as it runs, and keeps what it charges each instruction.
namespace tallygrind::tool {

struct Account;

/// A block, as far as one of its ways out.
struct Route {
  cycles::Passage passage;
  /// As its instructions are, the figures of a stub are booked to the call that goes through it.
  bool is_stub = false;
  /// The one that was used last.
  Account* account = nullptr;
};

/// Translated code leaves here the address of each access of a block, and then calls `simulate`.
inline constinit std::array<std::uint64_t, 2048> accessed{};
void simulate(Route* route, Addr target);

void empty_caches();

/// Gives the figures of each instruction since the last time, and forgets them.
using TakeSimulated = void(Node& node, Addr address, const cycles::Figures& figures);
void take_simulated(TakeSimulated* take);

}  // namespace tallygrind::tool
