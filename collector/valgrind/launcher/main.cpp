// Stands in for Valgrind's launcher under `exec`. A program that a process executes keeps its
// process id, so a tool would write over that process's earlier dumps and log. This gives each
// program a folder of its own, run.N beside this file, with an entry first.PID, and the log
// log.PID.N. Then it starts the link named valgrind.

#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "collector/tool/records.hpp"

namespace {

using Path = std::array<char, PATH_MAX>;

bool fits(int length) { return length > 0 && length < PATH_MAX; }

/// Our own options come first, so the first match is never one of the program's arguments.
char** find_option(char** argv, const char* option) {
  while (*argv != nullptr && std::strncmp(*argv, option, std::strlen(option)) != 0) ++argv;
  return *argv == nullptr ? nullptr : argv;
}

/// Whether a program sees the first of two values of a variable. Under QEMU before 8.1 it sees the
/// last, so Valgrind would go around this launcher and write over dumps.
bool first_value_counts(char* self) {
  std::array<char, 12> first{"FIRST=1"};
  std::array<char, 12> last{"FIRST=0"};
  const std::array<char*, 2> words{self, nullptr};
  const std::array<char*, 3> variables{first.data(), last.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (::posix_spawn(&child, self, nullptr, nullptr, words.data(), variables.data()) != 0) {
    return false;
  }
  return ::waitpid(child, &status, 0) == child && status == 0;
}

/// Our tool is started without Valgrind's own launcher. The variable that this would add is one
/// that the program sees, and pays for, so it is added here. The link named skipped has its value.
char** with_skipped_launcher(const char* folder, int length) {
  static Path variable{"VALGRIND_LAUNCHER="};
  const std::size_t start = std::strlen(variable.data());
  Path link{};
  std::size_t count = 0;
  while (environ[count] != nullptr) ++count;
  auto** const variables = static_cast<char**>(std::calloc(count + 2, sizeof(char*)));
  if (variables == nullptr ||
      !fits(std::snprintf(link.data(), link.size(), "%.*s/skipped", length, folder)) ||
      ::readlink(link.data(), &variable[start], variable.size() - start - 1) < 0) {
    ::_exit(127);
  }
  std::copy_n(environ, count, variables);
  variables[count] = variable.data();
  return variables;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 1) {
    const char* const first = std::getenv("FIRST");
    return first != nullptr && *first == '1' ? 0 : 1;
  }
  // The log's path is the one spelling of our folder that has the same length everywhere.
  char** const log = find_option(argv, "--log-file=");
  char** const tool = find_option(argv, "--tool=");
  const bool is_tally = tool != nullptr && std::strcmp(*tool, "--tool=tally") == 0;
  char** const output =
      find_option(argv, is_tally ? tallygrind::tally::folder_option : "--callgrind-out-file=");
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
  if (!fits(std::snprintf(option.data(), option.size(), "%s%s%s",
                          is_tally ? tallygrind::tally::folder_option : "--callgrind-out-file=",
                          run.data(), is_tally ? "" : "/out.%p")) ||
      !fits(std::snprintf(log_option.data(), log_option.size(), "--log-file=%.*s/log.%%p.%06d",
                          length, folder, number)) ||
      !fits(std::snprintf(first.data(), first.size(), "%s/first.%d", run.data(), ::getpid())) ||
      ::mkdir(first.data(), 0700) != 0 ||
      !fits(std::snprintf(self.data(), self.size(), "%.*s/launcher", length, folder)) ||
      !fits(std::snprintf(valgrind.data(), valgrind.size(), "%.*s/valgrind", length, folder))) {
    return 127;
  }
  if (number == 0 && !first_value_counts(self.data())) {
    static_cast<void>(std::fputs(
        "Valgrind cannot follow a command's programs under this emulator. Use QEMU 8.1 or later.\n",
        stderr));
    return 127;
  }
  *output = option.data();
  *log = log_option.data();
  // Valgrind's own launcher adds its name after this, and the first one counts.
  ::setenv("VALGRIND_LAUNCHER", self.data(), 1);
  ::execve(valgrind.data(), argv, is_tally ? with_skipped_launcher(folder, length) : environ);
  return 127;  // NOLINT(clang-analyzer-unix.Malloc): the process ends here.
}
