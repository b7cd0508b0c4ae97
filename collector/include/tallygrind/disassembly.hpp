#pragma once

#include <tallygrind/result.hpp>

namespace tallygrind {

struct DisassemblyOptions {
  /// For a .cu file.
  std::string cxx{};
  std::string cxxflags{};
  /// Such as "sm_90": what to compile a .cu file for, or to take from any other. By default this
  /// machine's GPU, or all that the file has.
  std::vector<std::string> architectures{};
  std::string cuobjdump{};
};

/// The static figures of each kernel in a .cu file, cubin, object, library or program. Throws if it
/// has none.
std::vector<Benchmark> disassemble(const std::filesystem::path& file,
                                   const DisassemblyOptions& options = {});

}  // namespace tallygrind
