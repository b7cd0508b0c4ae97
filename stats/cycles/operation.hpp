#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tallygrind::detail {

/// One bit for each register, whatever its width, and one for the flags.
using Registers = std::uint64_t;

/// What the model of cycles needs to know of a machine instruction.
struct Operation {
  enum class Kind : std::uint8_t {
    simple,
    move,
    /// A comparison, which the core joins to the branch after it.
    compare,
    multiply,
    divide,
    vector,
    float_add,
    float_multiply,
    float_divide,
    square_root,
    transcendental,
    gather,
    branch,
    jump,
    call,
    ret,
    /// With the prefix `rep`. Callgrind counts it once for each element.
    repeated,
    locked,
    serialising,
    system_call
  };

  struct Memory {
    Registers registers = 0;
    std::int64_t offset = 0;
    std::uint32_t bytes = 0;
    bool is_read = false;
    bool is_written = false;
  };

  Kind kind = Kind::simple;
  std::uint32_t length = 0;
  /// Without those of the address.
  Registers reads = 0;
  Registers writes = 0;
  /// The address register that an ARM64 load or store steps on. That does not wait for the data.
  Registers advances = 0;
  std::optional<Memory> memory{};
  std::string text{};
};

}  // namespace tallygrind::detail
