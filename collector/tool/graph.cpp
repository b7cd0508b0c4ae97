#include "collector/tool/graph.hpp"

#include "collector/tool/settings.hpp"

namespace tallygrind::tool {
namespace {

constinit Table<Node> nodes;
constinit Table<Edge> edges;
constinit List<Edge*> listed_edges;
constinit List<Node*> glue_nodes;

Node& find_node(const Node& wanted) {
  bool is_new = false;
  Node& node = nodes.find(
      mixed(hash_of(wanted.function, wanted.strand, wanted.caller, wanted.anchor), wanted.position),
      [&](const Node& known) {
        return known.function == wanted.function && known.strand == wanted.strand &&
               known.is_glue == wanted.is_glue && known.caller == wanted.caller &&
               known.anchor == wanted.anchor && known.position == wanted.position;
      },
      [&] {
        is_new = true;
        return wanted;
      });
  if (is_new && node.is_glue) glue_nodes.push(&node);
  return node;
}

Edge new_edge(Exit& exit, Node& caller, Block* target, Count position) {
  Edge edge{.exit = &exit, .caller = &caller, .target = target, .position = position};
  if (target == nullptr) return edge;
  Function& function = target->function();
  edge.callee = &find_node({&function, caller.strand});
  edge.key = reinterpret_cast<Key>(edge.callee);
  edge.role = function.role.kind;
  // A stack that begins or is switched to within a function has not called it.
  edge.is_request =
      function.role.extent != Extent::none && target->is_entry && exit.kind != Exit::Kind::start;
  if (!is_glue(function.name)) return edge;
  edge.key |= uncounted_bit;
  const bool stays_within =
      caller.is_glue && (function.object == nullptr || function.object == caller.function->object);
  edge.callee = stays_within ? &caller
                             : &find_node({&function, caller.strand, true, caller.function,
                                           caller.is_glue ? caller.anchor : caller.function,
                                           caller.is_glue ? caller.position : position});
  const char* const prefix = tally::trampoline_prefix;
  if (target->address == settings.evaluator && caller.function != nullptr &&
      VG_(strncmp)(caller.function->name, prefix, VG_(strlen)(prefix)) == 0) {
    edge.role = Role::Kind::evaluates;
  }
  return edge;
}

}  // namespace

void list_edge(Edge& edge) {
  if (!std::exchange(edge.is_listed, true)) listed_edges.push(&edge);
}

[[gnu::noinline]] Edge& find_edge(Exit& exit, Node& caller, Block* target, Count position) {
  Edge& edge = edges.find(
      mixed(hash_of(&exit, &caller, target), position),
      [&](const Edge& known) {
        return known.exit == &exit && known.caller == &caller && known.target == target &&
               known.position == position;
      },
      [&] { return new_edge(exit, caller, target, position); });
  list_edge(edge);
  if (position == 0) exit.edge = &edge;
  return edge;
}

void take_graph(void (*take_edge)(const Edge&), void (*take_glue)(Node&, Count)) {
  for (Edge* const edge : listed_edges) {
    if (edge->caller->function != nullptr) take_edge(*edge);
    edge->caller->inclusive -=
        edge->inclusive[tally::instructions] + edge->own[tally::instructions];
    edge->count = 0;
    edge->inclusive = edge->own = {};
    if (edge->simulated != nullptr) *edge->simulated = {};
    edge->is_listed = false;
    edge->exit->edge = nullptr;
  }
  listed_edges.clear();
  for (Node* const node : glue_nodes) {
    if (const Count self = std::exchange(node->inclusive, 0); self != 0) take_glue(*node, self);
  }
}

}  // namespace tallygrind::tool
