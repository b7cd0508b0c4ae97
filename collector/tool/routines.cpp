#include "collector/tool/routines.hpp"

#include <bit>

#include "collector/tool/extents.hpp"
#include "collector/tool/heap.hpp"

namespace tallygrind::tool {
namespace {

constexpr Count most_exact_bytes = 32;
constexpr std::size_t size_classes = most_exact_bytes + 1 + 4 * std::size_t{64};

/// Small sizes have a class each, and then every doubling has four. Routines change their method
/// just above a power of two, so a class ends with one.
std::size_t class_of(Count bytes) {
  if (bytes <= most_exact_bytes) return bytes;
  const auto doubling = static_cast<std::size_t>(std::bit_width(bytes - 1)) - 1;
  return most_exact_bytes + 1 + 4 * (doubling - 5) + (((bytes - 1) >> (doubling - 2)) & 3U);
}

// An allocator's tiers follow glibc's: from the thread's cache, from a fast bin, from a small bin,
// with an unusual alignment, and then two for each doubling, by whether a block of that size has
// just been freed.
constexpr std::size_t plain = 0;
constexpr std::size_t tiny = 1;
constexpr std::size_t small = 2;
constexpr std::size_t aligned = 3;
constexpr std::size_t large = 4;
constexpr std::size_t doublings = 24;
constexpr std::size_t tiers = large + 2 * doublings;
constexpr Count usual_alignment = 16;
constexpr Count most_tiny_bytes = 120;
constexpr Count most_small_bytes = 1032;

std::size_t doubling_of(Count bytes) {
  const auto doubling = static_cast<std::size_t>(std::bit_width(bytes >> 11U));
  return doubling < doublings ? doubling : doublings - 1;
}

std::size_t tier_of_block(Count bytes, bool is_cached) {
  if (bytes > most_small_bytes) return large + doubling_of(bytes) + (is_cached ? 0 : doublings);
  if (is_cached) return plain;
  return bytes <= most_tiny_bytes ? tiny : small;
}

/// In round proportion to what glibc 2.36 spends on each tier. No two have the same.
Count weight_of(std::size_t tier, Extent extent) {
  constexpr std::array<Count, large> of_allocating{64, 112, 256, 768};
  constexpr std::array<Count, large> of_freeing{64, 80, 128, 0};
  if (extent != Extent::allocated && extent != Extent::freed) return tier == plain ? 128 : 512;
  const auto& weights = extent == Extent::freed ? of_freeing : of_allocating;
  if (tier < large) return weights[tier];
  const bool is_fresh = extent == Extent::allocated && tier >= large + doublings;
  return (is_fresh ? 2 : 1) * weights[small] + tier - small;
}

struct Listed {
  const Function* routine;
  tally::Requests* group;
};
constinit List<Listed> listed;

/// The sizes of the blocks that were allocated since instrumentation began.
constinit Heap blocks;
/// By size, how many blocks the allocator would have at hand if it had served nothing else. So
/// code that stops giving its blocks back in time asks for more, and a setup cannot.
constexpr std::size_t small_sizes = most_small_bytes / 16;
constinit std::array<std::uint8_t, small_sizes + doublings> at_hand{};

/// glibc rounds blocks up to steps of 16 bytes.
Count steps_in(Count bytes) { return bytes <= 24 ? 0 : (bytes - 9) / 16; }

std::uint8_t& at_hand_for(Count bytes) {
  return at_hand[bytes > most_small_bytes ? small_sizes + doubling_of(bytes) : steps_in(bytes)];
}

struct Asked {
  std::size_t tier;
  Count bytes;
};

Asked freeing(Count size) {
  const bool is_large = size > most_small_bytes;
  std::uint8_t& kept = at_hand_for(size);
  const bool has_room = kept < (is_large ? 1 : 7);
  if (has_room) ++kept;
  return {tier_of_block(size, has_room || is_large), 0};
}

Asked allocating(const Role& role, const Arguments& arguments, Count size) {
  if (role.alignment != Role::no_argument && arguments[role.alignment] > usual_alignment) {
    return {aligned, static_cast<Count>(std::bit_width(arguments[role.alignment]))};
  }
  std::uint8_t& kept = at_hand_for(size);
  const bool is_cached = kept != 0;
  if (is_cached) --kept;
  return {tier_of_block(size, is_cached), role.factor != Role::no_argument ? size : 0};
}

Asked changing_size(Count old_size, Count size) {
  if (steps_in(size) > steps_in(old_size)) return {tier_of_block(size, false), old_size};
  return {steps_in(size) == steps_in(old_size) ? plain : tiny, 0};
}

/// Keeps `blocks` in step with a call of an allocator.
struct HeapChange {
  HeapChange(const Role& role, const Arguments& arguments, Addr result) {
    const std::uint8_t place_of_old = role.extent == Extent::freed ? 0 : role.old_block;
    old_block = place_of_old == Role::no_argument ? 0 : arguments[place_of_old];
    if (old_block != 0) old_size = blocks.remove(old_block);
    if (role.extent == Extent::freed) return;
    size = arguments[role.size] * (role.factor != Role::no_argument ? arguments[role.factor] : 1);
    if (role.place != Role::no_argument) {
      result =
          static_cast<int>(result) == 0 ? *reinterpret_cast<const Addr*>(arguments[role.place]) : 0;
    }
    if (result != 0) blocks.add(result, size == 0 ? 1 : size);
  }

  Addr old_block = 0;
  /// 0 if it is not known.
  Count old_size = 0;
  Count size = 0;
};

[[gnu::noinline]] tally::Requests* new_row(Function& routine, std::size_t tier) {
  routine.requests.grow_to(tiers);
  List<tally::Requests> row;
  row.grow_to(size_classes);
  return routine.requests[tier] = row.begin();
}

[[gnu::noinline]] void list_group(Function& routine, tally::Requests& group, Asked asked) {
  group.weight = weight_of(asked.tier, routine.role.extent);
  group.size_class = class_of(asked.bytes);
  listed.push({&routine, &group});
}

[[gnu::always_inline]] inline tally::Requests& add_to_group(Function& routine, Asked asked,
                                                            Count cost) {
  tally::Requests* const row =
      routine.requests.size() == 0 ? nullptr : routine.requests[asked.tier];
  tally::Requests& group =
      (row != nullptr ? row : new_row(routine, asked.tier))[class_of(asked.bytes)];
  if (group.calls++ == 0) [[unlikely]] {
    list_group(routine, group, asked);
  }
  group.bytes += asked.bytes;
  group.cost += cost;
  return group;
}

[[gnu::noinline]] void add_heap_request(Function& routine, const Arguments& arguments, Addr result,
                                        Count cost) {
  const Role& role = routine.role;
  const auto [old_block, old_size, size] = HeapChange(role, arguments, result);
  // What a block of unknown size costs is left to be judged.
  if (old_block != 0 && old_size == 0) return;
  if (role.extent == Extent::freed) {
    add_to_group(routine, old_block == 0 ? Asked{plain, 0} : freeing(old_size), cost);
  } else {
    add_to_group(routine,
                 old_block == 0 ? allocating(role, arguments, size) : changing_size(old_size, size),
                 cost);
  }
}

bool is_of_heap(Extent extent) { return extent == Extent::allocated || extent == Extent::freed; }

}  // namespace

[[gnu::flatten]] void add_request(Function& routine, const Arguments& arguments, Addr result,
                                  Count cost) {
  const Extent extent = routine.role.extent;
  if (is_of_heap(extent)) {
    add_heap_request(routine, arguments, result, cost);
    return;
  }
  const Asked asked{has_large_set(extent, arguments) ? small : plain,
                    bytes_asked(extent, arguments, result)};
  add_to_group(routine, asked, cost).placement += placement_of(extent, arguments);
}

void skip_request(const Function& routine, const Arguments& arguments, Addr result) {
  if (is_of_heap(routine.role.extent)) {
    static_cast<void>(HeapChange(routine.role, arguments, result));
  }
}

void take_requests(TakeRequests* take) {
  for (const auto& [routine, group] : listed) take(*routine, std::exchange(*group, {}));
  listed.clear();
}

}  // namespace tallygrind::tool
