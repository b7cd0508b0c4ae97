#pragma once

#include <cstdint>
#include <string>
#include <tallygrind/profile.hpp>
#include <vector>

namespace tallygrind::detail {

/// What a Callgrind file says of single places in the code, which a `Profile` only sums. Functions
/// and files are indexes into that profile.
struct Code {
  struct Place {
    std::uint32_t function = 0;
    std::uint32_t object = 0;  ///< Index into `object_paths`.
    std::uint64_t address = 0;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
  };
  struct Instruction {
    Place place{};
    Costs self{};
  };
  struct Call {
    Place place{};
    Profile::Call call{};
    /// Within the callee's object. Only with `Detail::everything`.
    std::uint64_t target = 0;
  };

  std::vector<std::string> object_paths{""};
  /// In the file's order, and an address can come more than once.
  std::vector<Instruction> instructions{};
  std::vector<Call> calls{};
};

/// How much of `Code` to keep.
enum class Detail : char { none, calls_with_lines, everything };

}  // namespace tallygrind::detail
