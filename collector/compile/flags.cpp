#include "collector/compile/flags.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

bool takes_a_file(std::string_view flag) {
  return flag == "-include" || flag == "-imacros" || flag == "-Xlinker";
}

void expand_into(std::vector<std::string>& words, const std::string& flag, int depth) {
  std::error_code ignored;
  if (!flag.starts_with('@') || depth == 16 || !fs::is_regular_file(flag.substr(1), ignored)) {
    words.push_back(flag);
    return;
  }
  for (const std::string& word : split_words(read_if_present(flag.substr(1)))) {
    expand_into(words, word, depth + 1);
  }
}

}  // namespace

std::string language_of_source(const std::string& word) {
  static const std::map<std::string, std::string> languages{{".c", "c"},
                                                            {".cc", "c++"},
                                                            {".cp", "c++"},
                                                            {".cpp", "c++"},
                                                            {".CPP", "c++"},
                                                            {".cxx", "c++"},
                                                            {".c++", "c++"},
                                                            {".C", "c++"},
                                                            {".cu", "cu"},
                                                            {".S", "assembler-with-cpp"},
                                                            {".sx", "assembler-with-cpp"}};
  const auto found = languages.find(fs::path(word).extension().string());
  return word.starts_with('-') || found == languages.end() ? "" : found->second;
}

std::vector<std::string> with_response_files(const std::vector<std::string>& flags) {
  std::vector<std::string> words;
  for (const std::string& flag : flags) expand_into(words, flag, 0);
  return words;
}

std::vector<std::string> take_sources(std::vector<std::string>& flags) {
  std::vector<std::string> sources;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    (!language_of_source(flags[i]).empty() && (i == 0 || !takes_a_file(flags[i - 1])) ? sources
                                                                                      : others)
        .push_back(flags[i]);
  }
  flags = std::move(others);
  return sources;
}

std::vector<std::string> flags_for_language(std::vector<std::string> flags,
                                            const std::string& language) {
  std::erase_if(flags, [&](const std::string& flag) {
    return flag.starts_with("-std=") &&
           contains(flag, "++") != (language == "c++" || language == "cu");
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
  std::vector<std::string> searched;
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
      add_once(flag.starts_with("-L") ? searched : folders, fs::absolute(folder).string());
    }
  }
  for (const std::string& folder : searched) add_once(folders, folder);
  return folders;
}

std::vector<std::string> overridden_libraries(const std::vector<std::string>& flags,
                                              std::string_view search_path) {
  const std::vector<std::string> folders = library_folders(flags);
  const auto first_in = [](const auto& places, const std::string& name) {
    std::error_code ignored;
    const auto found = std::ranges::find_if(
        places, [&](const fs::path& place) { return fs::exists(place / name, ignored); });
    return found == places.end() ? fs::path() : fs::path(*found) / name;
  };
  std::vector<std::string> warnings;
  for (const std::string& flag : flags) {
    const std::string name =
        flag.starts_with("-l") ? "lib" + flag.substr(2) + ".so" : std::string(file_name(flag));
    const fs::path linked = contains(name, ".so") ? first_in(folders, name) : "";
    const fs::path other = first_in(split(search_path, ":"), name);
    std::error_code ignored;
    if (linked.empty() || other.empty() || fs::equivalent(linked, other, ignored)) continue;
    add_once(warnings,
             "Measured " + linked.string() + ", which the flags name, and not " + other.string() +
                 " from LD_LIBRARY_PATH. To have that one, pass --env LD_LIBRARY_PATH=FOLDER.");
  }
  return warnings;
}

}  // namespace tallygrind::detail
