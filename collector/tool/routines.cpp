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

/// How hard a request is, apart from its bytes. Those of an allocator follow glibc's: from the
/// thread's cache, from a fast bin, from a small bin, and larger by each doubling.
enum Tier : std::uint8_t { plain, tiny, small, large, tiers = large + 24 };
constexpr Count most_tiny_bytes = 120;
constexpr Count most_small_bytes = 1032;

std::size_t tier_of_block(Count bytes) {
  if (bytes <= most_small_bytes) return bytes <= most_tiny_bytes ? tiny : small;
  const auto tier = large + static_cast<std::size_t>(std::bit_width(bytes >> 11U));
  return tier < tiers ? tier : tiers - 1;
}

Count weight_of(std::size_t tier) {
  return tier < large ? (tier + 1) * tally::plain_weight : 4 * tally::plain_weight + tier - large;
}

struct Listed {
  const Function* routine;
  tally::Requests* group;
};
constinit List<Listed> listed;

/// The sizes of the blocks that the counted code has allocated.
constinit Heap blocks;
/// By size, how many blocks the allocator would have at hand if it had served nothing else. So
/// code that stops giving its blocks back in time asks for more, and a setup cannot.
constinit std::array<std::uint8_t, most_small_bytes / 16 + 1> at_hand{};
constexpr std::uint8_t most_at_hand = 7;

std::uint8_t* at_hand_for(Count bytes) {
  return bytes > most_small_bytes ? nullptr : &at_hand[bytes <= 24 ? 0 : (bytes - 9) / 16];
}

struct Asked {
  std::size_t tier;
  Count bytes;
};

Asked freeing(Addr block) {
  const Count size = blocks.remove(block);
  if (size == 0) return {block == 0 ? plain : tiny, 0};
  std::uint8_t* const kept = at_hand_for(size);
  if (kept == nullptr || *kept == most_at_hand) return {tier_of_block(size), 0};
  ++*kept;
  return {plain, 0};
}

Asked allocating(const Role& role, const Arguments& arguments, Addr result) {
  const bool has_factor = role.factor != Role::no_argument;
  const Count size = arguments[role.size] * (has_factor ? arguments[role.factor] : 1);
  Asked asked{tier_of_block(size), has_factor ? size : 0};
  if (role.old_block != Role::no_argument && arguments[role.old_block] != 0) {
    const Count old_size = blocks.remove(arguments[role.old_block]);
    asked.bytes = old_size != 0 && old_size < size ? old_size : size;
  } else if (std::uint8_t* const kept = at_hand_for(size); kept != nullptr && *kept != 0) {
    --*kept;
    asked.tier = plain;
  }
  if (role.place != Role::no_argument) {
    result =
        static_cast<int>(result) == 0 ? *reinterpret_cast<const Addr*>(arguments[role.place]) : 0;
  }
  if (result != 0) blocks.add(result, size == 0 ? 1 : size);
  return asked;
}

[[gnu::noinline]] tally::Requests* new_row(Function& routine, std::size_t tier) {
  routine.requests.grow_to(tiers);
  List<tally::Requests> row;
  row.grow_to(size_classes);
  return routine.requests[tier] = row.begin();
}

}  // namespace

void start_requests() {
  blocks.start_region();
  at_hand = {};
}

void add_request(Function& routine, const Arguments& arguments, Addr result, Count cost) {
  const Role& role = routine.role;
  Asked asked{plain, 0};
  if (role.extent == Extent::allocated) {
    asked = allocating(role, arguments, result);
  } else if (role.extent == Extent::freed) {
    asked = freeing(arguments[0]);
  } else {
    asked.bytes = bytes_asked(role.extent, arguments, result);
    if (has_large_set(role.extent, arguments)) asked.tier = small;
  }
  tally::Requests* const row =
      routine.requests.size() == 0 ? nullptr : routine.requests[asked.tier];
  const std::size_t size_class = class_of(asked.bytes);
  tally::Requests& group = (row != nullptr ? row : new_row(routine, asked.tier))[size_class];
  if (group.calls++ == 0) [[unlikely]] {
    group.weight = weight_of(asked.tier);
    group.size_class = size_class;
    listed.push({&routine, &group});
  }
  group.bytes += asked.bytes;
  group.cost += cost;
}

void skip_request(const Function& routine, const Arguments& arguments) {
  const Role& role = routine.role;
  if (role.extent == Extent::freed) blocks.remove(arguments[0]);
  if (role.old_block != Role::no_argument) blocks.remove(arguments[role.old_block]);
}

void take_requests(TakeRequests* take) {
  for (const auto& [routine, group] : listed) take(*routine, std::exchange(*group, {}));
  listed.clear();
}

}  // namespace tallygrind::tool
