#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <tallygrind/error.hpp>
#include <tallygrind/info.hpp>
#include <vector>

namespace tallygrind::detail {

struct Compiler {
  std::filesystem::path path;
  /// The first line of --version, and for nvcc its release.
  std::string version;

  bool is_nvcc() const { return version.starts_with("nvcc"); }

  /// The first of `candidates` that exists. Throws if none does.
  static Compiler find(const std::vector<std::string>& candidates);
};

/// Where the rest of nvcc's toolkit is. It is asked, since `nvcc` is often a script that starts the
/// real one. Empty if it does not say.
std::filesystem::path folder_of_real_nvcc(const std::filesystem::path& nvcc);

class BuildError : public Error {
 public:
  enum class Step : bool { compile, link };
  BuildError(Step step, const std::string& log) : Error(log), step_(step) {}
  Step step() const { return step_; }

 private:
  Step step_;
};

struct BuildRequest {
  Compiler compiler{};
  std::string source{};
  /// How much of the start of `source` is whole declarations that edits seldom touch.
  std::size_t preamble_size = 0;
  /// For -x.
  std::string language = "c++";
  /// Source files among either list are compiled too.
  std::vector<std::string> compile_flags{};
  std::vector<std::string> link_flags{};
  /// The bytes of a static library to link.
  std::string_view runtime{};
  bool use_cache = true;
  double timeout_s = 0;
  std::function<void(std::string_view)> on_progress{};
};

struct Build {
  /// Where the flags said that shared libraries are, so that the program finds them too.
  std::vector<std::string> library_folders{};
  /// Only its warnings, and the objects and static libraries that were linked in.
  Info info{};
};

/// Writes the program to `program`, and its intermediate files beside it. Compiling and linking are
/// cached apart, so a rebuilt library costs only a link. A `BuildError` holds the tool's output.
Build build_program(const BuildRequest& request, const std::filesystem::path& program);

}  // namespace tallygrind::detail
