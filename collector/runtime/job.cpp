#include "collector/runtime/job.hpp"

#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "collector/runtime/pinning.hpp"
#include "collector/runtime/processor.hpp"

namespace tallygrind::runtime {
namespace {

std::array<char, PATH_MAX> job_folder{};
protocol::Plan job_plan;

void read_plan() {
  const int file = open_in_job(protocol::plan_file, O_RDONLY);
  const bool whole = file >= 0 && ::read(file, &job_plan, sizeof job_plan) == sizeof job_plan;
  ::close(file);
  if (!whole || job_plan.protocol_version != protocol::version) {
    fail("the program was built with another version of tallygrind; rebuild it");
  }
}

/// The strings in a file of the job, and then a null. Never freed.
char** read_strings(const char* name) {
  const int file = open_in_job(name, O_RDONLY);
  struct stat status{};
  if (file < 0 || ::fstat(file, &status) != 0) fail("cannot read a file of the job");
  const auto size = static_cast<std::size_t>(status.st_size);
  const std::size_t most_strings = size + 1;
  auto** const strings = static_cast<char**>(std::calloc(most_strings, sizeof(char*) + 1));
  if (strings == nullptr) fail("out of memory");
  char* const text = reinterpret_cast<char*>(strings + most_strings);
  if (::read(file, text, size) != status.st_size) fail("cannot read a file of the job");
  ::close(file);
  char** next = strings;
  for (char* at = text; at < text + size; at += std::strlen(at) + 1) *next++ = at;
  return strings;
}

/// Valgrind, its wrapper script and the loader all need or add variables. Measured code sees none
/// of those: `getenv` costs more for each.
void replace_environment() {
  environ = read_strings(protocol::environment_file);
  static std::array<char, 11> name{"tallygrind"};
  program_invocation_name = program_invocation_short_name = name.data();
}

/// Runs before the program's own static constructors, so that they too see pinned conditions.
__attribute__((constructor(101))) void take_job() {
  const char* const folder = std::getenv(protocol::job_variable);
  if (folder == nullptr || std::strlen(folder) > job_folder.size() / 2) return;
  std::memcpy(job_folder.data(), folder, std::strlen(folder) + 1);
  read_plan();
  // As a preloaded library we are also in Valgrind's launcher, whose environment must stay.
  if (protocol::is_under_valgrind(job_plan.mode) && RUNNING_ON_VALGRIND == 0) {
    job_folder[0] = '\0';
    return;
  }
  if (job_plan.channel >= 0) ::fcntl(job_plan.channel, F_SETFD, FD_CLOEXEC);
  note(protocol::stage_key, protocol::stage_start_up);
  note(protocol::libc_key, gnu_get_libc_version());
  // What the process sees, which under Valgrind is less than the CPU has.
  processor::for_each_feature([](const char* name) { note(protocol::features_key, name); });
  pin_memory(Region::start_up);
  replace_environment();
}

iovec piece(const char* text, std::size_t terminator = 0) {
  return {const_cast<char*>(text), std::strlen(text) + terminator};
}

}  // namespace

bool has_job() { return job_folder[0] != '\0'; }

const protocol::Plan& plan() { return job_plan; }

void set_iterations(std::uint64_t number, std::uint64_t warm_up) {
  job_plan.number = number;
  job_plan.warm_up = warm_up;
  note(protocol::number_key, number);
}

int open_in_job(const char* name, int flags) {
  const int folder = ::open(job_folder.data(), O_PATH | O_CLOEXEC);
  if (folder < 0) return -1;
  const int file = ::openat(folder, name, flags | O_CLOEXEC, 0600);
  ::close(folder);
  return file;
}

void enter_subjob(int number) {
  char* const end = job_folder.data() + std::strlen(job_folder.data());
  *end = '/';
  *std::to_chars(end + 1, end + 16, number).ptr = '\0';
  read_plan();
  const int errors = open_in_job(protocol::errors_file, O_WRONLY | O_APPEND | O_CREAT);
  if (errors < 0) fail("cannot write to the job's folder");
  ::dup2(errors, STDERR_FILENO);
  ::close(errors);
}

void note(const char* key, std::uint64_t value) {
  std::array<char, 24> digits{};
  std::to_chars(digits.begin(), digits.end(), value);
  note(key, digits.data());
}

void note(const char* key, const char* value) {
  const int saved_errno = errno;
  const int file = open_in_job(protocol::status_file, O_WRONLY | O_APPEND | O_CREAT);
  const std::array line{piece(key), piece(" "), piece(value, 1)};
  if (file < 0 || ::writev(file, line.data(), line.size()) < 0) {
    std::perror("tallygrind: cannot write to its temporary folder");
    leave(1);
  }
  ::close(file);
  errno = saved_errno;
}

void fail(const char* message) {
  note(protocol::error_key, message);
  leave(1);
}

void finish() {
  note(protocol::stage_key, protocol::stage_done);
  leave(0);
}

void leave(int status) {
  // Not fflush(nullptr): that waits for a stream's lock, which another thread may hold for good.
  fflush_unlocked(stdout);
  ::_exit(status);
}

}  // namespace tallygrind::runtime
