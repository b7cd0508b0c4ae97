#include "stats/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <fstream>
#include <random>
#include <sstream>
#include <tallygrind/error.hpp>

#include "stats/io/descriptor.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, const std::string& cause = errno_text()) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (file && !bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return static_cast<bool>(file);
}

fs::path link_target(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// Gives a file that had no name until it was whole, so that a killed process leaves nothing.
bool write_unnamed(const fs::path& path, std::string_view bytes) {
  const Descriptor file(::open(folder_of(path).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  return write_all(file, bytes) && ::fsync(file.get()) == 0 &&
         ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file.get()).c_str(), AT_FDCWD,
                  path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool write_named(const fs::path& path, std::string_view bytes) {
  const Descriptor file(::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
  return write_all(file, bytes) && ::fsync(file.get()) == 0;
}

}  // namespace

std::string read_if_present(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  const Descriptor file(::open(path.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666));
  if (!write_all(file, bytes)) fail(path);
}

void replace_file(const fs::path& path, std::string_view bytes) {
  require_writable(path);
  if (is_stream(path)) {
    write_file(path, bytes);
    return;
  }
  const fs::path target = link_target(path);
  const fs::path draft =
      folder_of(target) / fmt::format(".tallygrind-{:08x}", std::random_device()());
  struct stat old{};
  const bool existed = ::stat(target.c_str(), &old) == 0;
  const bool written = write_unnamed(draft, bytes) || write_named(draft, bytes);
  if (written && existed) ::chmod(draft.c_str(), old.st_mode & 0777U);
  if (!written || ::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string cause = errno_text();
    ::unlink(draft.c_str());
    fail(path, cause);
  }
}

bool is_same_file(const fs::path& path, const fs::path& other) {
  std::error_code absent;
  const auto place = [&](const fs::path& name) {
    return fs::weakly_canonical(fs::absolute(link_target(name), absent), absent);
  };
  return !is_stream(path) && (fs::equivalent(path, other, absent) || place(path) == place(other));
}

void require_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail(path, "it is a folder");
  if (fs::exists(path, ignored) && ::access(path.c_str(), W_OK) != 0) fail(path);
  if (is_stream(path)) return;
  const fs::path folder = folder_of(link_target(path));
  if (!fs::is_directory(folder, ignored)) fail(path, "there is no folder " + folder.string());
  if (::access(folder.c_str(), W_OK | X_OK) != 0) fail(path);
}

}  // namespace tallygrind::detail
