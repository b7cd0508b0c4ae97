#pragma once

#include "collector/tool/blocks.hpp"
#include "collector/tool/records.hpp"

/// Who has called whom. As in Callgrind, code is booked to the function that was called to reach
/// it, whichever symbol it lies in.
namespace tallygrind::tool {

class Strand;

/// A function within one strand.
struct Node {
  /// Null for the one that stands below every stack.
  Function* function = nullptr;
  Strand* strand = nullptr;
  /// Glue has a node for each `caller`, and each `anchor`, which is the nearest caller that is no
  /// glue. Such a node takes in the glue of its own file that it calls, and has no runs.
  bool is_glue = false;
  const Function* caller = nullptr;
  const Function* anchor = nullptr;
  /// One more than what the interpreter has last stored as its position; 0 before it has.
  Count position = 0;

  /// The depth of its innermost frame, or 0.
  std::uint32_t innermost = 0;
  /// The instructions that ran while it had a frame. Only glue needs that.
  Count inclusive = 0;
  /// The strand's `epoch` when a return last led into it.
  Count returned_to_in = 0;
  /// What the model of cycles has charged glue. Null until it has.
  cycles::Figures* simulated = nullptr;
  Written written{};
};

struct Edge {
  Exit* exit;
  Node* caller;
  /// Both are null for the system calls at `exit`.
  Block* target;
  Node* callee = nullptr;
  /// For the callee's blocks.
  Key key = 0;
  Count position = 0;
  Role::Kind role = Role::Kind::none;
  /// It calls one of the C library's routines.
  bool is_request = false;
  bool is_listed = false;
  Count count = 0;
  tally::Figures inclusive{};
  tally::Figures own{};
  /// Inclusive too. Null until there are any.
  cycles::Figures* simulated = nullptr;

  cycles::Figures& simulated_figures() {
    if (simulated == nullptr) simulated = &make_lasting(cycles::Figures());
    return *simulated;
  }
};

Edge& find_edge(Exit& exit, Node& caller, Block* target, Count position = 0);

/// The edge is then part of the next dump.
void list_edge(Edge& edge);

inline Edge& edge_for(Exit& exit, Node& caller, Block& target) {
  Edge* const last = exit.edge;
  return last != nullptr && last->target == &target && last->caller == &caller
             ? *last
             : find_edge(exit, caller, &target);
}

/// The function whose blocks have that key.
inline const Function& function_of(Key key) {
  return *reinterpret_cast<const Node*>(key & ~uncounted_bit)->function;
}

/// Gives each edge that was taken since the last time, and the self cost of each node of glue, and
/// forgets their figures.
void take_graph(void (*take_edge)(const Edge&), void (*take_glue)(Node&, Count));

}  // namespace tallygrind::tool
