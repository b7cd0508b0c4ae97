#include "collector/child/whereabouts.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

#include "collector/system/system_calls.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_processes = 4;

std::string activity_of(const fs::path& task, const Insight& insight) {
  static const std::map<std::int64_t, std::string> waits{
      {SYS_futex, "waits for a lock or a thread"},
      {SYS_read, "waits for input"},
      {SYS_ppoll, "waits for input"},
      {SYS_recvfrom, "waits for input"},
      {SYS_write, "waits to write"},
      {SYS_clock_nanosleep, "sleeps"},
      {SYS_wait4, "waits for a child process"},
      {SYS_waitid, "waits for a child process"}};
  const std::string state = read_if_present(task / "syscall");
  const auto call = parse_integer(state.substr(0, state.find(' ')));
  if (!call || *call < 0) return "runs";
  std::string activity = waits.contains(*call)
                             ? waits.at(*call)
                             : "waits in system call " + describe_system_call(*call);
  if (insight.remarks.contains(*call)) activity += "\n" + insight.remarks.at(*call);
  return activity;
}

}  // namespace

std::string whereabouts(int process, const Insight& insight) {
  std::vector<std::string> processes{std::to_string(process)};
  std::string lines;
  for (std::size_t i = 0; i < std::min(processes.size(), most_processes); ++i) {
    std::vector<std::pair<std::string, std::string>> threads;
    std::error_code gone;
    for (fs::directory_iterator task("/proc/" + processes[i] + "/task", gone);
         task != fs::directory_iterator(); task.increment(gone)) {
      threads.emplace_back(task->path().filename(), activity_of(task->path(), insight));
      const std::string children = read_if_present(task->path() / "children");
      for (const std::string_view child : split(children)) processes.emplace_back(child);
    }
    Stacks stacks = insight.stacks ? insight.stacks(processes[i]) : Stacks();
    for (std::size_t k = 0; k < std::min<std::size_t>(threads.size(), 8); ++k) {
      lines += fmt::format("{}thread {} {}\n", i == 0 ? "" : fmt::format("child process {}, ", i),
                           k + 1, threads[k].second);
      for (const std::string& frame : stacks[threads[k].first]) {
        lines += fmt::format("  in {}\n", frame);
      }
    }
  }
  return lines;
}

}  // namespace tallygrind::detail
