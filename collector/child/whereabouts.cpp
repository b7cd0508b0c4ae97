#include "collector/child/whereabouts.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

#include "collector/system/process.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_processes = 4;
constexpr std::size_t most_frames = 5;

std::string activity_of(const fs::path& task) {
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
  return waits.contains(*call) ? waits.at(*call) : fmt::format("waits in system call {}", *call);
}

/// By the kernel's id of each thread: its innermost frames.
std::map<std::string, std::vector<std::string>> stacks_of(const std::string& process,
                                                          const fs::path& vgdb,
                                                          const fs::path& folder) {
  std::map<std::string, std::vector<std::string>> stacks;
  if (vgdb.empty()) return stacks;
  const Outcome outcome =
      run({.arguments = {vgdb, "--vgdb-prefix=" + (folder / vgdb_prefix).string(),
                         "--pid=" + process, "v.info", "scheduler"},
           .environment = {},
           .timeout_s = 3,
           .capture_output = true});
  std::string thread;
  for (const std::string_view line : split_lines(outcome.output)) {
    if (const std::size_t at = line.find("(lwpid "); at != std::string_view::npos) {
      thread = line.substr(at + 7, line.size() - at - 8);
    } else if (contains(line, " 0x") && line.starts_with("==") &&
               stacks[thread].size() < most_frames) {
      const std::string_view frame = line.substr(line.find(": ") + 2);
      if (frame.starts_with("tallygrind::runtime::")) thread.clear();
      stacks[thread].push_back(replace_all(frame, "tallygrind_statement ", ""));
    }
  }
  return stacks;
}

}  // namespace

std::string whereabouts(int process, const fs::path& vgdb, const fs::path& folder) {
  std::vector<std::string> processes{std::to_string(process)};
  std::string lines;
  for (std::size_t i = 0; i < std::min(processes.size(), most_processes); ++i) {
    std::vector<std::pair<std::string, std::string>> threads;
    std::error_code gone;
    for (fs::directory_iterator task("/proc/" + processes[i] + "/task", gone);
         task != fs::directory_iterator(); task.increment(gone)) {
      threads.emplace_back(task->path().filename(), activity_of(task->path()));
      const std::string children = read_if_present(task->path() / "children");
      for (const std::string_view child : split(children)) processes.emplace_back(child);
    }
    auto stacks = stacks_of(processes[i], vgdb, folder);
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
