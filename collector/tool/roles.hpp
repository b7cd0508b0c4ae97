#pragma once

#include <cstdint>

namespace tallygrind::tool {

/// Where to find how much a call of one of the C library's routines has asked for.
enum class Extent : std::uint8_t {
  /// It is no such routine.
  none,
  allocated,
  freed,
  length_moved,
  length_given,
  wide_length_given,
  length_returned,
  wide_length_returned,
  /// Up to what it has found, or else to the length that was given, or to the end of the string.
  found_in_memory,
  found_in_wide_memory,
  found_from_end,
  found_in_string,
  /// The same with a set of characters, or up to the length that it returns.
  found_of_set,
  span_of_set,
  found_last,
  whole_string,
  joined_strings,
  joined_start,
  /// A string that is padded with zeros to the length that was given.
  padded_string,
  /// Up to the first difference.
  equal_memory,
  equal_wide_memory,
  equal_strings,
  equal_starts,
  alike_strings,
  alike_starts
};

/// What the tool does when a function is called, besides counting it.
struct Role {
  enum class Kind : std::uint8_t {
    none,
    allocates,
    frees,
    /// It allocates in a way that we do not know.
    unfollowed,
    forks,
    left_out,
    /// It binds a symbol lazily, and then jumps to it.
    resolves,
    /// An interpreter's evaluator, as called from a trampoline.
    evaluates
  };
  static constexpr std::uint8_t no_argument = 0xff;

  Kind kind = Kind::none;
  /// Of an allocator, which of its arguments is the size, a factor of that, the block that it
  /// resizes, the place that it stores the new one at, and its alignment.
  std::uint8_t size = no_argument;
  std::uint8_t factor = no_argument;
  std::uint8_t old_block = no_argument;
  std::uint8_t place = no_argument;
  std::uint8_t alignment = no_argument;
  Extent extent = Extent::none;
};

/// Only those that the settings call for.
Role role_of(const char* name, const char* object_path);
bool is_glue(const char* name);
bool is_steady(const char* name);

}  // namespace tallygrind::tool
