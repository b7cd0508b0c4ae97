#pragma once

#include <span>

#include "collector/tool/symbols.hpp"

namespace tallygrind::tool {

struct Block;
struct Edge;
struct Node;

/// Says for whom code is running: it is the address of a `Node`, perhaps with `uncounted_bit`. With
/// `exit_bit` it is that of the `Exit` that was just taken, and so equals the key of no block.
using Key = Addr;
inline constexpr Key exit_bit = 1;
inline constexpr Key uncounted_bit = 2;

/// A way out of a block that the tool has to hear of.
struct Exit {
  enum class Kind : std::uint8_t {
    call,
    return_,  // NOLINT(readability-identifier-naming)
    jump,
    /// As Callgrind does, we charge a block that ends in a system call or a request only when the
    /// next one begins. That decides on which side of a toggle or a dump it falls.
    deferred,
    /// There was no block before.
    start
  };

  Kind kind;
  /// How many of the block's runs come before it.
  std::uint16_t runs = 0;
  Block* block = nullptr;
  Addr address = 0;
  Addr return_address = 0;
  /// The one that it led to last.
  Edge* edge = nullptr;
};

/// Instructions between two branches.
struct Run {
  Count count;
  /// Its instructions end before this one of the block's.
  Count end;
};

/// A piece of code as Valgrind has translated it. Its runs and the lengths of its instructions
/// follow it in memory.
struct Block {
  /// For whom its runs are being counted. Its code compares that with the running key, and calls
  /// `arrive` only if they differ.
  Key key = 0;
  Addr address = 0;
  Object* object = nullptr;
  /// Looked up when it is first needed.
  Function* known_function = nullptr;
  std::uint16_t run_count = 0;
  std::uint16_t instruction_count = 0;
  bool is_entry = false;

  std::span<Run> runs() { return {reinterpret_cast<Run*>(this + 1), run_count}; }
  std::span<std::uint8_t> lengths() {
    return {reinterpret_cast<std::uint8_t*>(runs().data() + run_count), instruction_count};
  }
  Function& function() {
    if (known_function == nullptr) known_function = &function_at(address, object);
    return *known_function;
  }
};

/// Has the block counted for `key` from now on, and sets aside what it has counted for another.
void give_to(Block& block, Key key);

/// Gives each count since the last time, and forgets it.
using TakeRun = void(Node& node, Addr address, std::span<const std::uint8_t> lengths, Count count);
void take_runs(TakeRun* take);

}  // namespace tallygrind::tool
