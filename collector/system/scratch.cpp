#include "collector/system/scratch.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cstdlib>
#include <mutex>
#include <tallygrind/error.hpp>

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t padded_length = 160;
constexpr std::string_view name_pattern = "tallygrind-XXXXXX";
/// Made once the folder is locked. It tells ours from a folder that merely has such a name.
constexpr const char* marker = ".tallygrind-scratch";

/// Programs must run from it, and its path goes into the loader's lists and Valgrind's `%`
/// patterns.
bool is_suitable(const std::string& root) {
  struct statvfs mount{};
  return root.starts_with('/') && root.size() + 1 + name_pattern.size() <= padded_length &&
         root.find_first_of(":;%$ \n") == std::string::npos &&
         ::statvfs(root.c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) == 0 &&
         ::access(root.c_str(), W_OK | X_OK) == 0;
}

fs::path scratch_root() {
  const char* const chosen = std::getenv("TMPDIR");
  for (const char* root : {chosen, "/tmp", "/var/tmp", "/dev/shm"}) {
    if (root != nullptr && is_suitable(root)) return root;
  }
  throw Error(
      "there is no temporary folder that can be written to and run from. Set TMPDIR to one.");
}

Descriptor try_lock(const fs::path& folder) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  return lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Descriptor();
}

void remove_abandoned(const fs::path& root) {
  std::error_code error;
  for (fs::directory_iterator entry(root, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    struct stat status{};
    if (name.size() != name_pattern.size() || !name.starts_with("tallygrind-")) continue;
    if (::lstat((entry->path() / marker).c_str(), &status) != 0 || status.st_uid != ::geteuid()) {
      continue;
    }
    if (const Descriptor lock = try_lock(entry->path())) fs::remove_all(entry->path(), error);
  }
}

}  // namespace

Scratch::Scratch(std::string_view wish) {
  const fs::path root = scratch_root();
  static std::once_flag swept;
  std::call_once(swept, remove_abandoned, root);
  std::string name = (root / name_pattern).string();
  const std::string wished = name.substr(0, name.size() - wish.size()).append(wish);
  if (!wish.empty() && ::mkdir(wished.c_str(), 0700) == 0) {
    name = wished;
  } else if (::mkdtemp(name.data()) == nullptr) {
    throw Error("cannot make a temporary folder in " + root.string() + ": " + errno_text());
  }
  path_ = name;
  lock_ = try_lock(path_);
  if (lock_) Descriptor(::open((path_ / marker).c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600));
}

Scratch::~Scratch() {
  // A child that was just killed may still add a last file.
  std::error_code error;
  for (int tries = 0; tries < 20; ++tries) {
    fs::remove_all(path_, error);
    if (!error) break;
    ::usleep(10'000);
  }
}

std::string Scratch::padded_path() const { return pad_path(path_, padded_length); }

bool Scratch::is_full() const {
  const Descriptor probe(::open((path_ / "probe").c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600));
  const std::string block(4096, ' ');
  return ::write(probe.get(), block.data(), block.size()) != std::ssize(block);
}

std::string pad_path(const fs::path& path, std::size_t length) {
  const std::string text = fs::absolute(path).string();
  return std::string(length - std::min(length, text.size()), '/') + text;
}

std::string without_padding(std::string text) {
  for (std::size_t at = text.find("////"); at != std::string::npos; at = text.find("////", at)) {
    text.replace(at, text.find_first_not_of('/', at) - at, "/");
    if (at != 0 && text.compare(at - 1, 4, "././") == 0) text.erase(--at, 2);
  }
  return text;
}

}  // namespace tallygrind::detail
