#pragma once

#include <tallygrind/options.hpp>

#include "collector/protocol.hpp"
#include "collector/system/process.hpp"

namespace tallygrind::detail {

/// One case, prepared by its workload: all that a process needs to measure it.
struct Job {
  std::filesystem::path program{};
  std::vector<std::string> arguments{};
  /// The program is ours, made for this measurement, and so no part of the result's provenance.
  bool is_generated = false;
  /// The bytes of our runtime as a library, for a program that was not linked with it.
  std::optional<std::string_view> preload{};
  /// Searched before the caller's LD_LIBRARY_PATH.
  std::vector<std::string> library_folders{};
  /// The user's own come before these.
  Environment variables{};
  /// For OpenMP and BLAS.
  int threads = 1;
  std::filesystem::path input = "/dev/null";

  /// What the runtime is told, and what it gives a `main` of the program's own as arguments.
  protocol::Plan plan{};
  std::vector<std::string> main_arguments{};
  /// For `Error::options` of a failure that the runtime reports.
  std::vector<std::string> options_at_fault{};

  /// No program is followed, but only with --trace-children can `vgdb` reach a forked process.
  std::vector<std::string> callgrind_arguments{"--instr-atstart=no", "--trace-children=yes",
                                               "--trace-children-skip=*"};
  /// For a program without the runtime: the bytes of one that starts Valgrind for each process.
  std::optional<std::string_view> launcher{};
};

}  // namespace tallygrind::detail
