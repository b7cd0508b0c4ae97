#pragma once

#include <tallygrind/gate.hpp>

namespace tallygrind::detail {

inline constexpr const char* project_file_name = "tallygrind.toml";

/// All of a tallygrind.toml.
struct Project {
  GateConfig gate{};
  /// For the shell.
  std::string build{};
  /// The words of a tallygrind command.
  std::vector<std::string> measure{};
  std::vector<std::string> carry{};
};

Project load_project(const std::filesystem::path& path);
Project parse_project(std::string_view text, const std::string& file_name);

}  // namespace tallygrind::detail
