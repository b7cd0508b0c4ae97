#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "collector/git/repository.hpp"

/// Works out how the project in the current folder is built, and what it has to measure.
namespace tallygrind::cli {

struct Survey {
  /// Such as "CMake".
  std::string kind{};
  /// For the shell; empty if there is nothing to build.
  std::string build{};
  /// Programs or pytest files. Empty if none was found.
  std::vector<std::string> benchmarks{};
  /// More words for `tallygrind run`.
  std::vector<std::string> options{};
  /// What CI must install: Debian's packages, and pip's.
  std::vector<std::string> packages{};
  std::vector<std::string> python_packages{};
  /// The version of Catch2 that CI must install, if any.
  std::string catch2{};
  /// What the user should know.
  std::vector<std::string> remarks{};
};

/// The project's own files below the current folder, without submodules and vendored code.
std::vector<std::string> own_files(const detail::Repository& repository);
bool defines_benchmarks(const std::filesystem::path& source);
/// `build_text` is that of the CMake lists or the Makefile. Empty if they use no installed Catch2.
std::string catch2_for(const std::string& build_text, const std::vector<std::string>& files);

/// Each gives nothing if the project is of another kind.
std::optional<Survey> survey_cmake(const std::vector<std::string>& files);
std::optional<Survey> survey_make(const std::vector<std::string>& files);
std::optional<Survey> survey_pytest(const std::vector<std::string>& files);

}  // namespace tallygrind::cli
