#pragma once

#include <tallygrind/result.hpp>

namespace tallygrind::detail::sass {

/// Each is -1 where the toolkit cannot tell.
struct Resources {
  Cost registers = 0;
  Cost shared_bytes = 0;
  Cost stack_bytes = 0;
};

struct Kernel {
  std::string symbol{};
  std::string architecture{};
  Resources resources{};
  /// With their modifiers, as in "LDG.E.128".
  std::map<std::string, Cost> opcodes{};

  Benchmark as_benchmark() const;
};

}  // namespace tallygrind::detail::sass
