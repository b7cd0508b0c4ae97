#include "collector/compile/flags.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

bool takes_a_file(std::string_view flag) {
  return flag == "-include" || flag == "-imacros" || flag == "-Xlinker";
}

bool is_source(const std::string& word) {
  static constexpr std::array extensions{".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
  return !word.starts_with('-') &&
         std::ranges::count(extensions, fs::path(word).extension().string()) != 0;
}

}  // namespace

std::vector<std::string> take_sources(std::vector<std::string>& flags) {
  std::vector<std::string> sources;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    (is_source(flags[i]) && (i == 0 || !takes_a_file(flags[i - 1])) ? sources : others)
        .push_back(flags[i]);
  }
  flags = std::move(others);
  return sources;
}

std::vector<std::string> flags_for_language(std::vector<std::string> flags,
                                            const std::string& language) {
  std::erase_if(flags, [&](const std::string& flag) {
    return flag.starts_with("-std=") && contains(flag, "++") != (language == "c++");
  });
  return flags;
}

std::vector<std::string> files_named_by(const std::vector<std::string>& flags) {
  std::vector<std::string> files;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-D")) continue;
    if (flag.starts_with("-T")) files.push_back(flag.substr(2));
    for (const std::string_view piece : split(flag, "@=,")) {
      if (!piece.starts_with('-')) files.emplace_back(piece);
    }
  }
  return files;
}

std::vector<std::string> library_folders(const std::vector<std::string>& flags) {
  std::vector<std::string> folders;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    if (contains(flag, "-rpath") && !contains(flag, "-rpath-link")) return {};
    fs::path folder;
    if (flag.starts_with("-L")) {
      folder = flag == "-L" && i + 1 < flags.size() ? flags[i + 1] : flag.substr(2);
    } else if (!flag.starts_with('-') &&
               (flag.ends_with(".so") || contains(file_name(flag), ".so."))) {
      folder = fs::absolute(flag).parent_path();
    }
    // CUDA's stubs are for linking only.
    if (!folder.empty() && folder.filename() != "stubs") {
      add_once(folders, fs::absolute(folder).string());
    }
  }
  return folders;
}

}  // namespace tallygrind::detail
