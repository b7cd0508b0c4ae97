#pragma once

#include <cstdint>

namespace tallygrind::tool {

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
    resolves
  };
  static constexpr std::uint8_t no_argument = 0xff;

  Kind kind = Kind::none;
  /// Of an allocator, which of its arguments is the size, a factor of that, the block that it
  /// resizes, and the place that it stores the new one at.
  std::uint8_t size = no_argument;
  std::uint8_t factor = no_argument;
  std::uint8_t old_block = no_argument;
  std::uint8_t place = no_argument;
};

/// Only those that the settings call for.
Role role_of(const char* name);
bool is_glue(const char* name);

}  // namespace tallygrind::tool
