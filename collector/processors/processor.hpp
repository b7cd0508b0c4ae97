#pragma once

#include <string>
#include <vector>

namespace tallygrind::detail {

/// What the collector must know of an architecture.
struct Processor {
  std::string_view name;
  unsigned elf_machine;
  int capstone_architecture;
  int capstone_mode;
  /// The fields of /proc/cpuinfo that name a model, and the one that lists its features.
  std::vector<std::string_view> model_fields;
  std::string_view features_field;
  /// Those that Valgrind shows only if the host has them, and that the runtime does not report.
  std::vector<std::string_view> extras;
  /// From Valgrind's log: an instruction that it does not know, and what to do. Empty if none.
  std::string (*unknown_instruction)(std::string_view log);
  /// Valgrind does, and so Callgrind's stack of calls cannot be relied on.
  bool takes_branches_for_calls = false;

  static const Processor& x86_64();
  static const Processor& arm64();
  static const Processor& native();

  /// Of this machine.
  std::string model() const;
  std::string features() const;
  std::string present_extras() const;
};

}  // namespace tallygrind::detail
