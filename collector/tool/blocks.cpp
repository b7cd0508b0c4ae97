#include "collector/tool/blocks.hpp"

namespace tallygrind::tool {
namespace {

/// What a run has counted for an earlier key.
struct SetAside {
  Block* block;
  const Run* run;
  Node* node;
  Count count = 0;
};

constinit Table<SetAside> set_aside;
/// So that a dump costs no more than the code that ran since the one before.
constinit List<SetAside*> set_aside_lately;
constinit List<Block*> run_lately;

/// Null if its work is not counted.
Node* node_of(Key key) {
  return (key & uncounted_bit) != 0 ? nullptr : reinterpret_cast<Node*>(key);
}

void take_run(TakeRun* take, Block& block, const Run& run, Node& node, Count count) {
  const std::size_t first = &run == block.runs().data() ? 0 : (&run - 1)->end;
  Addr address = block.address;
  for (const std::uint8_t length : block.lengths().first(first)) address += length;
  take(node, address, block.lengths().subspan(first, run.end - first), count);
}

}  // namespace

[[gnu::noinline]] void give_to(Block& block, Key key) {
  const Key earlier = std::exchange(block.key, key);
  if (earlier == 0) {
    run_lately.push(&block);
    return;
  }
  Node* const node = node_of(earlier);
  for (Run& run : block.runs()) {
    const Count count = std::exchange(run.count, 0);
    if (count == 0 || node == nullptr) continue;
    SetAside& aside = set_aside.find(
        hash_of(&run, node),
        [&](const SetAside& known) { return known.run == &run && known.node == node; },
        [&] { return SetAside{&block, &run, node}; });
    if (aside.count == 0) set_aside_lately.push(&aside);
    aside.count += count;
  }
}

void take_runs(TakeRun* take) {
  for (Block* const block : run_lately) {
    Node* const node = node_of(std::exchange(block->key, 0));
    for (Run& run : block->runs()) {
      const Count count = std::exchange(run.count, 0);
      if (count != 0 && node != nullptr) take_run(take, *block, run, *node, count);
    }
  }
  for (SetAside* const aside : set_aside_lately) {
    take_run(take, *aside->block, *aside->run, *aside->node, std::exchange(aside->count, 0));
  }
  run_lately.clear();
  set_aside_lately.clear();
}

}  // namespace tallygrind::tool
