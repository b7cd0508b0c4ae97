// Stands in for Valgrind's launcher under `exec`. A program that a process executes keeps its
// process id, so Callgrind would write over that process's earlier dumps and log. This gives each
// program a folder of its own, run.N beside this file, with an entry first.PID, and the log
// log.PID.N. Then it starts the link named valgrind.

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

using Path = std::array<char, PATH_MAX>;

bool fits(int length) { return length > 0 && length < PATH_MAX; }

/// Our own options come first, so the first match is never one of the program's arguments.
char** find_option(char** argv, const char* option) {
  while (*argv != nullptr && std::strncmp(*argv, option, std::strlen(option)) != 0) ++argv;
  return *argv == nullptr ? nullptr : argv;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  // The log's path is the one spelling of our folder that has the same length everywhere.
  char** const log = find_option(argv, "--log-file=");
  char** const output = find_option(argv, "--callgrind-out-file=");
  if (log == nullptr || output == nullptr) return 127;
  const char* const folder = std::strchr(*log, '=') + 1;
  const auto length = static_cast<int>(std::strrchr(folder, '/') - folder);

  Path run{};
  int number = 0;
  for (;; ++number) {
    if (!fits(std::snprintf(run.data(), run.size(), "%.*s/run.%06d", length, folder, number))) {
      return 127;
    }
    if (::mkdir(run.data(), 0700) == 0) break;
    if (errno != EEXIST) return 127;
  }
  Path option{};
  Path log_option{};
  Path first{};
  Path self{};
  Path valgrind{};
  if (!fits(std::snprintf(option.data(), option.size(), "--callgrind-out-file=%s/out.%%p",
                          run.data())) ||
      !fits(std::snprintf(log_option.data(), log_option.size(), "--log-file=%.*s/log.%%p.%06d",
                          length, folder, number)) ||
      !fits(std::snprintf(first.data(), first.size(), "%s/first.%d", run.data(), ::getpid())) ||
      ::mkdir(first.data(), 0700) != 0 ||
      !fits(std::snprintf(self.data(), self.size(), "%.*s/launcher", length, folder)) ||
      !fits(std::snprintf(valgrind.data(), valgrind.size(), "%.*s/valgrind", length, folder))) {
    return 127;
  }
  *output = option.data();
  *log = log_option.data();
  // Valgrind's own launcher adds its name after this, and the first one counts.
  ::setenv("VALGRIND_LAUNCHER", self.data(), 1);
  ::execv(valgrind.data(), argv);
  return 127;
}
