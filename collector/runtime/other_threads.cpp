#include "collector/runtime/other_threads.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <ctime>
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include "collector/runtime/job.hpp"
#include "collector/runtime/system.hpp"

namespace tallygrind::runtime {
namespace {

/// A thread that waits for its turn in Valgrind looks asleep too. But it would have had its turn
/// while we slept, and the kernel's count of context switches would show that.
struct Activity {
  long switches = 0;
  long threads = 0;
  bool running = false;
  /// In a timed sleep, after which it may do work that it was handed.
  bool napping = false;
  bool operator==(const Activity&) const = default;
};

const char* after(const char* text, const char* key) {
  for (; *text != '\0'; ++text) {
    std::size_t matched = 0;
    while (key[matched] != '\0' && text[matched] == key[matched]) ++matched;
    if (key[matched] == '\0') return text + matched;
  }
  return text;
}

long leading_number(const char* text) {
  long number = 0;
  for (; *text >= '0' && *text <= '9'; ++text) number = number * 10 + (*text - '0');
  return number;
}

/// Valid until the next call.
const char* read_of_thread(long tasks, const char* thread, const char* name) {
  static std::array<char, 16384> text;
  const long folder = system_call(SYS_openat, tasks, thread, O_PATH);
  const long file = system_call(SYS_openat, folder, name, O_RDONLY);
  const long size = system_call(SYS_read, file, text.data(), text.size() - 1);
  system_call(SYS_close, file);
  system_call(SYS_close, folder);
  text[size > 0 ? static_cast<std::size_t>(size) : 0] = '\0';
  return text.data();
}

void add_thread(Activity& activity, long tasks, const char* thread) {
  const char* const status = read_of_thread(tasks, thread, "status");
  ++activity.threads;
  activity.running = activity.running || *after(status, "\nState:\t") != 'S';
  activity.switches += leading_number(after(status, "\nvoluntary_ctxt_switches:\t"));
  const long call = leading_number(read_of_thread(tasks, thread, "syscall"));
  activity.napping = activity.napping || call == SYS_nanosleep || call == SYS_clock_nanosleep;
}

Activity look_at_other_threads() {
  alignas(dirent64) static std::array<char, 4096> entries;
  Activity activity;
  const long self = system_call(SYS_gettid);
  const long tasks = system_call(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY);
  for (long size = 0;
       (size = system_call(SYS_getdents64, tasks, entries.data(), entries.size())) > 0;) {
    for (const char* at = entries.data(); at < entries.data() + size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(at);
      const long thread = leading_number(entry->d_name);
      if (thread != 0 && thread != self) add_thread(activity, tasks, entry->d_name);
      at += entry->d_reclen;
    }
  }
  system_call(SYS_close, tasks);
  return activity;
}

long now_in_milliseconds() {
  timespec now{};
  system_call(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

bool wait_for_other_threads(int milliseconds) {
  const long deadline = now_in_milliseconds() + milliseconds;
  for (Activity before = look_at_other_threads(); before.threads != 0;) {
    const timespec pause{.tv_sec = 0, .tv_nsec = 2'000'000};
    system_call(SYS_nanosleep, &pause);
    const Activity now = look_at_other_threads();
    if (now == before && !now.running) break;
    if (now_in_milliseconds() > deadline) return false;
    before = now;
  }
  return true;
}

constexpr long some_are_alive = -1;

/// The page faults of those that have ended, a figure that each one raises.
// Not through libc: one more import would move the data of the program that we are linked into.
long look_at_children() {
  if (system_call(SYS_waitid, P_ALL, 0, 0, WEXITED | WNOHANG | WNOWAIT) == 0) return some_are_alive;
  rusage ended{};
  system_call(SYS_getrusage, RUSAGE_CHILDREN, &ended);
  return ended.ru_minflt;
}

void report_children(long seen) {
  if (seen == some_are_alive) {
    note(protocol::children_key, protocol::children_alive);
  } else {
    note(protocol::children_key, static_cast<std::uint64_t>(seen));
  }
}

/// It is reported later, since writing a note would push what was warmed up out of the caches.
long children_before = 0;
bool threads_settled = true;

}  // namespace

bool has_other_threads() { return look_at_other_threads().threads != 0; }

bool has_had_threads() {
#if __has_include(<sys/single_threaded.h>)
  return __libc_single_threaded == 0;
#else
  return has_other_threads();
#endif
}

void settle_other_threads(Edge edge) {
  // A child that has ended in the warm-up, as a JIT's compiler does, takes nothing from the count.
  if (edge == Edge::before) children_before = look_at_children();
  // Threads that never rest would only add to the count while we waited for them again.
  if (has_had_threads() && threads_settled) {
    threads_settled = wait_for_other_threads(edge == Edge::before ? 2'000 : 20'000);
  }
}

void enter_statement() {
  note(protocol::stage_key, protocol::stage_statement);
  children_before = look_at_children();
}

void report_threads(bool had_pauses) {
  report_children(children_before);
  report_children(look_at_children());
  if (had_pauses && has_had_threads() && plan().mode == protocol::Mode::count) {
    note(protocol::warning_key,
         "A pause holds for the pausing thread alone. What other threads do for an iteration's "
         "setup is in the count.");
  }
  if (has_had_threads()) note(protocol::unpinned_key, protocol::unpinned_threads);
  if (!threads_settled || (has_had_threads() && look_at_other_threads().napping)) {
    note(protocol::busy_threads_key, "");
  }
}

}  // namespace tallygrind::runtime
