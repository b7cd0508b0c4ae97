#include "harness/runtime/job.hpp"

#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/runtime/pinning.hpp"

namespace tallygrind::runtime {
namespace {

std::array<char, PATH_MAX> job_folder{};
protocol::Plan job_plan;

int open_in_job(const char* name, int flags) {
  const int folder = ::open(job_folder.data(), O_PATH | O_CLOEXEC);
  if (folder < 0) return -1;
  const int file = ::openat(folder, name, flags | O_CLOEXEC, 0600);
  ::close(folder);
  return file;
}

void read_plan() {
  const int file = open_in_job(protocol::plan_file, O_RDONLY);
  const bool whole = file >= 0 && ::read(file, &job_plan, sizeof job_plan) == sizeof job_plan;
  ::close(file);
  if (!whole || job_plan.protocol_version != protocol::version) {
    fail("the program was built with another version of tallygrind; rebuild it");
  }
  if (job_plan.channel >= 0) ::fcntl(job_plan.channel, F_SETFD, FD_CLOEXEC);
}

/// Valgrind, its wrapper script and the loader all need or add variables. Measured code sees none
/// of those: `getenv` costs more for each.
void replace_environment() {
  const int file = open_in_job(protocol::environment_file, O_RDONLY);
  struct stat status{};
  if (file < 0 || ::fstat(file, &status) != 0) fail("cannot read the job's environment");
  const auto size = static_cast<std::size_t>(status.st_size);
  char* const text = static_cast<char*>(std::calloc(size + 1, 1));
  char** entry = static_cast<char**>(std::calloc(size / 2 + 1, sizeof(char*)));
  if (text == nullptr || entry == nullptr || ::read(file, text, size) != status.st_size) {
    fail("cannot read the job's environment");
  }
  ::close(file);
  environ = entry;
  for (char* at = text; at < text + size; at += std::strlen(at) + 1) *entry++ = at;

  static std::array<char, 11> name{"tallygrind"};
  program_invocation_name = program_invocation_short_name = name.data();
}

/// What the process sees, which under Valgrind is less than the CPU has. glibc and other libraries
/// pick their routines by these.
void note_cpu_features() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("sse4.2")) note(protocol::features_key, "sse4.2");
  if (__builtin_cpu_supports("avx")) note(protocol::features_key, "avx");
  if (__builtin_cpu_supports("avx2")) note(protocol::features_key, "avx2");
  if (__builtin_cpu_supports("bmi2")) note(protocol::features_key, "bmi2");
  if (__builtin_cpu_supports("fma")) note(protocol::features_key, "fma");
  if (__builtin_cpu_supports("avx512f")) note(protocol::features_key, "avx512f");
#endif
}

/// Runs before the program's own static constructors, so that they too see pinned conditions.
__attribute__((constructor(101))) void take_job() {
  const char* const folder = std::getenv(protocol::job_variable);
  if (folder == nullptr || std::strlen(folder) >= job_folder.size()) return;
  std::memcpy(job_folder.data(), folder, std::strlen(folder) + 1);
  read_plan();
  note(protocol::stage_key, protocol::stage_start_up);
  note(protocol::libc_key, gnu_get_libc_version());
  note_cpu_features();
  pin_memory(Region::start_up);
  replace_environment();
}

iovec piece(const char* text) { return {const_cast<char*>(text), std::strlen(text)}; }

}  // namespace

bool has_job() { return job_folder[0] != '\0'; }

const protocol::Plan& plan() { return job_plan; }

void note(const char* key, const char* value) {
  const int saved_errno = errno;
  const int file = open_in_job(protocol::status_file, O_WRONLY | O_APPEND | O_CREAT);
  const std::array line{piece(key), piece(" "), piece(value), piece("\n")};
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

void leave(int status) {
  // Not fflush(nullptr): that waits for a stream's lock, which another thread may hold for good.
  fflush_unlocked(stdout);
  ::_exit(status);
}

}  // namespace tallygrind::runtime
