#pragma once

#include "collector/compile/compiler.hpp"

namespace tallygrind::detail {

/// Looks on PATH, beside this program, beside nvcc, and where toolkits are installed. Empty if it
/// is in none.
std::filesystem::path find_cuda_tool(const std::string& name);

/// The one named, or else the toolkit's. Throws, saying what is missing.
Compiler find_nvcc(const std::string& named);

/// Throws if the shell that nvcc starts would expand or run a part of `path`.
void require_safe_for_nvcc(const std::filesystem::path& path);

/// Puts -O2, C++20 and this machine's GPU before `flags`, each unless they choose for themselves:
/// nvcc would warn of the second choice.
std::vector<std::string> with_nvcc_defaults(const std::vector<std::string>& flags);

}  // namespace tallygrind::detail
