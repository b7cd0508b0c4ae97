#include "collector/compile/inputs.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace tallygrind::detail {
namespace {

struct CloseFolder {
  void operator()(DIR* folder) const { ::closedir(folder); }
};

std::set<std::string> entries_named(const std::string& path, const std::set<std::string>& names) {
  std::set<std::string> found;
  const std::unique_ptr<DIR, CloseFolder> folder(::opendir(path.c_str()));
  for (const dirent* entry = nullptr; folder && (entry = ::readdir(folder.get())) != nullptr;) {
    if (names.contains(entry->d_name)) {
      found.insert(fmt::format("{}/{}", path, std::string_view(entry->d_name)));
    }
  }
  return found;
}

}  // namespace

std::string file_signature(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return fmt::format("{} {} {}.{} {}.{}", status.st_size, status.st_ino, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

timespec file_clock_now() {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now;
}

void Inputs::add(const Inputs& other) {
  files.insert(other.files.begin(), other.files.end());
  folders.insert(other.folders.begin(), other.folders.end());
  names.insert(other.names.begin(), other.names.end());
}

std::string Inputs::fingerprint() const {
  std::string print;
  for (const std::string& file : files) print.append(file_signature(file)).append("\n");
  std::set<std::pair<dev_t, ino_t>> visited;
  std::vector<std::string> pending(folders.begin(), folders.end());
  while (!pending.empty()) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) continue;
    print.append(path).append("\n");
    if (!S_ISDIR(status.st_mode) || !visited.emplace(status.st_dev, status.st_ino).second) continue;
    for (const std::string& entry : entries_named(path, names)) pending.push_back(entry);
  }
  return print;
}

bool Inputs::older_than(const timespec& start) const {
  return std::ranges::all_of(files, [&](const std::string& file) {
    struct stat status{};
    if (::stat(file.c_str(), &status) != 0) return false;
    const timespec changed = status.st_ctim;
    // No fraction means a file system that rounds, by up to two seconds.
    if (changed.tv_nsec == 0) return changed.tv_sec + 2 < start.tv_sec;
    return std::pair(changed.tv_sec, changed.tv_nsec) < std::pair(start.tv_sec, start.tv_nsec);
  });
}

}  // namespace tallygrind::detail
