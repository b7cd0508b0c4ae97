#include "collector/runtime/hooking/directions.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "collector/runtime/job.hpp"
#include "collector/runtime/server.hpp"

namespace tallygrind::runtime {
namespace {

struct Search {
  const char* library;
  Symbol symbol;
};

int add_base_address(dl_phdr_info* loaded, std::size_t /*size*/, void* state) {
  Search& search = *static_cast<Search*>(state);
  const char* const slash = std::strrchr(loaded->dlpi_name, '/');
  if (std::strcmp(slash == nullptr ? loaded->dlpi_name : slash + 1, search.library) != 0) return 0;
  search.symbol.address = static_cast<char*>(search.symbol.address) + loaded->dlpi_addr;
  return 1;
}

void reopen(int folder, const char* name) {
  const auto shared = static_cast<int>(std::strtol(name, nullptr, 10));
  struct stat status{};
  if (shared <= STDERR_FILENO || ::fstat(shared, &status) != 0 || !S_ISREG(status.st_mode)) return;
  const int flags = ::fcntl(shared, F_GETFL);
  if (flags < 0 || folder < 0) return;  // One of Valgrind's own.
  const int own = ::openat(folder, name, flags & (O_ACCMODE | O_APPEND | O_DIRECT));
  if (own < 0) return;
  ::lseek(own, ::lseek(shared, 0, SEEK_CUR), SEEK_SET);
  ::dup3(own, shared, (::fcntl(shared, F_GETFD) & FD_CLOEXEC) != 0 ? O_CLOEXEC : 0);
  ::close(own);
}

/// Forked cases would share their positions in the files that `main` has opened, and so read what
/// the others left.
void take_own_file_positions() {
  alignas(dirent64) static std::array<char, 4096> entries;
  const int folder = ::open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (ssize_t size = 0; (size = ::getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (const char* at = entries.data(); at < entries.data() + size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(at);
      reopen(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  ::close(folder);
}

}  // namespace

Directions::Directions(const char* file_name) {
  const int file = open_in_job(file_name, O_RDONLY);
  if (file < 0) return;
  const auto size = static_cast<std::size_t>(::lseek(file, 0, SEEK_END));
  const void* const mapped = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  ::close(file);
  if (mapped == MAP_FAILED) fail("cannot read a file of the job");
  begin_ = static_cast<const char*>(mapped);
  end_ = begin_ + size;
}

const char* Directions::next(const char* record, const char* key) const {
  const std::size_t length = std::strlen(key);
  for (; record < end_; record += std::strlen(record) + 1) {
    if (std::strncmp(record, key, length) == 0 && record[length] == ' ') return record + length + 1;
  }
  return nullptr;
}

long Directions::number(const char* key) const {
  const char* const digits = text(key);
  return digits == nullptr ? 0 : std::strtol(digits, nullptr, 10);
}

Symbol Directions::locate(const char* value) {
  if (value == nullptr) return {};
  char* rest = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void* const address = reinterpret_cast<void*>(std::strtoul(value, &rest, 10));
  const std::size_t size = std::strtoul(rest, &rest, 10);
  Search search{rest + 1, {address, size}};
  return ::dl_iterate_phdr(add_base_address, &search) != 0 ? search.symbol : Symbol();
}

const Directions& hooks() {
  static Directions mapped;
  if (mapped.text(protocol::installer_key) == nullptr) mapped = Directions(protocol::hooks_file);
  return mapped;
}

Directions await_choice() {
  if (plan().mode == protocol::Mode::serve) {
    serve_if_asked();
    take_own_file_positions();
  }
  return Directions(protocol::choice_file);
}

std::optional<Directions> await_choice(bool (*can_start)(const Directions& choice)) {
  static bool (*judge)(const Directions&) = nullptr;
  judge = can_start;
  const bool is_child = serve_if_asked([](int job) {
    std::array<char, 64> name{};
    static_cast<void>(std::snprintf(name.data(), name.size(), "%d/%s", job, protocol::choice_file));
    return judge(Directions(name.data()));
  });
  if (!is_child) return std::nullopt;
  take_own_file_positions();
  return Directions(protocol::choice_file);
}

}  // namespace tallygrind::runtime
