#include "collector/cuda/toolkit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collector/system/process.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

fs::path find_cuda_tool(const std::string& name) {
  if (fs::path found = find_program(name); !found.empty()) return found;
  std::error_code absent;
  std::vector<fs::path> folders{fs::canonical("/proc/self/exe", absent).parent_path()};
  if (const fs::path nvcc = find_program("nvcc"); !nvcc.empty()) {
    folders.push_back(folder_of_real_nvcc(nvcc));
  }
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
    throw UsageError(fmt::format("CUDA needs nvcc, and {} is not that. For the host's compiler, "
                                 "add the flag '-ccbin {}'.",
                                 program, program),
                     {"cxx", "cxxflags"});
  }
  return compiler;
}

void require_safe_for_nvcc(const fs::path& path) {
  if (path.string().find_first_of("$`\"\\") == std::string::npos) return;
  throw Error(fmt::format(
      "nvcc hands paths to a shell, so it cannot take {}. Use one without $, `, \" or \\.",
      path.string()));
}

std::vector<std::string> with_nvcc_defaults(const std::vector<std::string>& flags) {
  // Those for nvcc or the host's compiler. The -O3 of "-Xptxas -O3" says nothing of the host code.
  std::vector<std::string_view> own;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string_view flag = flags[i];
    const bool is_for_host =
        flag.starts_with("-Xcompiler") || flag.starts_with("--compiler-options");
    if (is_for_host) {
      const std::string_view passed =
          contains(flag, "=") || i + 1 == flags.size() ? flag : flags[++i];
      if (contains(passed, "-O")) own.emplace_back("-O");
    } else if ((flag.starts_with("-X") || flag.ends_with("-options")) && !contains(flag, "=")) {
      ++i;
    } else {
      own.push_back(flag);
    }
  }
  std::vector<std::string> all;
  const auto add_unless = [&](const char* flag, std::initializer_list<std::string_view> choices) {
    const auto is_chosen = [&](std::string_view choice) {
      return std::ranges::any_of(own,
                                 [&](std::string_view given) { return given.starts_with(choice); });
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
