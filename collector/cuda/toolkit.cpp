#include "collector/cuda/toolkit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collector/system/process.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

fs::path find_cuda_tool(const std::string& name) {
  if (fs::path found = find_program(name); !found.empty()) return found;
  std::error_code absent;
  std::vector<fs::path> folders{fs::canonical("/proc/self/exe", absent).parent_path(),
                                fs::canonical(find_program("nvcc"), absent).parent_path()};
  const std::size_t before_named = folders.size();
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* const root = std::getenv(variable)) folders.push_back(fs::path(root) / "bin");
  }
  if (folders.size() == before_named) folders.emplace_back("/usr/local/cuda/bin");
  for (const fs::path& folder : folders) {
    if (folder.empty()) continue;
    if (fs::path found = find_program(folder / name); !found.empty()) return found;
  }
  return {};
}

Compiler find_nvcc(const std::string& named) {
  const std::string program = named.empty() ? find_cuda_tool("nvcc").string() : named;
  if (program.empty()) {
    throw Error(
        "nvcc was not found. Install the CUDA Toolkit, and put its bin folder on PATH or set "
        "CUDA_HOME.");
  }
  Compiler compiler = Compiler::find({program});
  if (!compiler.is_nvcc()) {
    throw UsageError(fmt::format(
        "CUDA needs nvcc, and {} is not that. For the host's compiler use --cxxflags '-ccbin {}'.",
        program, program));
  }
  return compiler;
}

std::vector<std::string> with_nvcc_defaults(const std::vector<std::string>& flags) {
  std::vector<std::string> all;
  const auto add_unless = [&](const char* flag, std::initializer_list<std::string_view> choices) {
    const auto is_chosen = [&](std::string_view choice) {
      return std::ranges::any_of(flags, [&](const auto& own) { return own.starts_with(choice); });
    };
    if (std::ranges::none_of(choices, is_chosen)) all.emplace_back(flag);
  };
  add_unless("-O2", {"-O", "--optimize"});
  add_unless("-std=c++20", {"-std", "--std"});
  add_unless("-arch=native", {"-arch", "--gpu-architecture", "-gencode", "--generate-code"});
  append(all, flags);
  return all;
}

}  // namespace tallygrind::detail
