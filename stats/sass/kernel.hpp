#pragma once

#include <tallygrind/result.hpp>

namespace tallygrind::detail::sass {

/// Each is -1 where the toolkit cannot tell.
struct Resources {
  Cost registers = 0;
  Cost shared_bytes = 0;
  Cost stack_bytes = 0;
};

struct SourceLine {
  std::string file{};
  std::uint32_t number = 0;
};

struct Kernel {
  std::string symbol{};
  std::string architecture{};
  Resources resources{};
  /// In order, and with their modifiers, as in "LDG.E.128".
  std::vector<std::string> opcodes{};
  /// For each of those, if it was built with -lineinfo.
  std::vector<SourceLine> lines{};

  Benchmark as_benchmark() const;
};

/// Whether it has a bulk or tensor copy, which the first release did not take for an access.
bool has_bulk_copy(const Profile& profile);

}  // namespace tallygrind::detail::sass
