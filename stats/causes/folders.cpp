#include "stats/causes/folders.hpp"

#include <algorithm>

#include "stats/causes/text_diff.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// One of the two folders may lie within the other.
std::set<std::string> source_files_in(const fs::path& folder, const fs::path& rival) {
  std::set<std::string> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.') || path == rival) {
      entry.disable_recursion_pending();
    } else if (std::error_code absent; is_code(path.string()) && entry->is_regular_file(absent)) {
      paths.insert(path.lexically_relative(folder));
    }
  }
  return paths;
}

std::size_t lines_changed(const FileChange& change) {
  std::size_t count = 0;
  for (const auto& [before, after] : change.hunks) {
    count += before.end - before.first + after.end - after.first;
  }
  return count;
}

}  // namespace

std::vector<FileChange> changes_between(const BothSides<fs::path>& folders) {
  const BothSides<std::set<std::string>> paths{source_files_in(folders[0], folders[1]),
                                               source_files_in(folders[1], folders[0])};
  std::vector<FileChange> changes;
  BothSides<std::map<std::string, std::string>> lone;
  for (const std::string& path : paths[0]) {
    std::string before = read_if_present(folders[0] / path);
    if (!paths[1].contains(path)) {
      lone[0].emplace(path, std::move(before));
    } else if (std::string after = read_if_present(folders[1] / path); before != after) {
      changes.push_back(change_between({path, path}, {std::move(before), std::move(after)}));
    }
  }
  for (const std::string& path : paths[1]) {
    if (!paths[0].contains(path)) lone[1].emplace(path, read_if_present(folders[1] / path));
  }
  // As for git, a file that keeps half of its lines has been renamed.
  constexpr std::size_t most_pairs = 2500;
  const bool tries_all = lone[0].size() * lone[1].size() <= most_pairs;
  for (const auto& after : lone[1]) {
    changes.push_back({{after.first, after.first}, {"", after.second}, {}, true});
    for (auto before = lone[0].begin(); before != lone[0].end(); ++before) {
      if (!tries_all && file_name(before->first) != file_name(after.first)) continue;
      FileChange change =
          change_between({before->first, after.first}, {before->second, after.second});
      const auto lines = static_cast<std::size_t>(std::ranges::count(before->second, '\n') +
                                                  std::ranges::count(after.second, '\n'));
      if (2 * lines_changed(change) >= lines) continue;
      changes.back() = std::move(change);
      lone[0].erase(before);
      break;
    }
  }
  for (const auto& [path, text] : lone[0]) changes.push_back({{path, path}, {text, ""}, {}, true});
  return changes;
}

}  // namespace tallygrind::detail
