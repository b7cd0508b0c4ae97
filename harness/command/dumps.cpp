#include "harness/command/dumps.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/io/files.hpp"
#include "stats/result/load.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// The dumps of one program in one process: out.PID.PART-THREAD, and out.PID-THREAD at its end.
/// Regions have no -THREAD.
struct Image {
  std::map<int, std::vector<fs::path>> by_thread;
  bool has_final_dump = false;
};

/// By folder, which is the order of starting, and then by process id.
using Images = std::map<std::pair<std::string, std::int64_t>, Image>;

Images find_images(const Scratch& scratch) {
  Images images;
  for (const auto& folder : fs::directory_iterator(scratch.path())) {
    if (folder.path().stem() != "run") continue;
    for (const auto& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename().string();
      const std::vector<std::string_view> fields = split(name, ".-");
      Image& image =
          images[{folder.path().filename().string(), parse_integer(fields.at(1)).value_or(0)}];
      if (entry.file_size() == 0) continue;
      const bool names_thread = contains(name, "-");
      image.by_thread[names_thread ? static_cast<int>(parse_integer(fields.back()).value_or(1)) : 1]
          .push_back(entry.path());
      image.has_final_dump = image.has_final_dump || fields.size() == (names_thread ? 3U : 2U);
    }
  }
  return images;
}

class Collector {
 public:
  explicit Collector(const Ended& ended) : ended_job_(ended) {}

  Repeat read(bool regions) && {
    std::string folder;
    for (const auto& [key, image] : find_images(ended_job_.scratch)) {
      // Process ids rise, so the first in a folder is the one that the others forked from.
      if (std::exchange(folder, key.first) != key.first) idle_threads_.clear();
      add(image,
          static_cast<int>(processes_.emplace(key.second, processes_.size() + 1).first->second));
    }
    if (parts_.empty()) {
      throw Error(regions
                      ? "no instruction ran between TALLYGRIND_START() and TALLYGRIND_STOP(). To "
                        "count the whole command, turn regions off."
                      : "Callgrind wrote no profile. Check that the temporary folder has room.",
                  {"regions false"});
    }
    Repeat repeat = as_repeat(ended_job_, sum_profiles(std::move(parts_)), counted_);
    CallgrindStats& stats = repeat.stats;
    stats.parts = std::move(totals_);
    if (const std::size_t lost =
            std::max(processes_.size() - ended_.size(), ended_job_.outcome.left_running);
        lost != 0) {
      stats.complete = false;
      stats.info.warn(
          WarningCode::incomplete,
          fmt::format("Left out of the count: the last work of {} that had not ended with the "
                      "command, or got SIGKILL. Make the command wait for its children.",
                      count_of(static_cast<std::int64_t>(lost), "process", "processes")));
    }
    if (regions && has_exec_dump_) {
      stats.complete = false;
      stats.info.warn(
          WarningCode::incomplete,
          "Left out of the count: the programs that were started within a region. Give them "
          "markers of their own, or pass --whole.");
    }
    return repeat;
  }

 private:
  void add(const Image& image, int process) {
    if (image.has_final_dump) ended_.insert(process);
    const std::set<int> inherited = idle_threads_;
    for (const auto& [thread, dumps] : image.by_thread) {
      has_exec_dump_ = has_exec_dump_ || std::ranges::any_of(dumps, [](const fs::path& dump) {
                         return contains(read_if_present(dump), "Trigger: --dump-before=execve");
                       });
      // Only the forking thread dumps beforehand. A child has the others' costs too, as they were.
      if (inherited.contains(thread)) continue;
      if (image.by_thread.size() > 1 && std::ranges::none_of(dumps, dumped_before_fork)) {
        idle_threads_.insert(thread);
      }
      ProfileFile part = ended_job_.valgrind.read(dumps, ended_job_.options.reader);
      const Cost total = part.profile.total()[0];
      if (total == 0) continue;
      totals_.push_back({process, thread, without_padding(part.command), total});
      parts_.push_back(std::move(part));
      counted_.insert(counted_.end(), dumps.begin(), dumps.end());
    }
  }

  static bool dumped_before_fork(const fs::path& dump) {
    return contains(read_if_present(dump), "Trigger: --dump-before=_Fork") ||
           contains(read_if_present(dump), "Trigger: --dump-before=fork");
  }

  const Ended& ended_job_;
  std::vector<CallgrindStats::Part> totals_;
  std::vector<fs::path> counted_;
  std::vector<ProfileFile> parts_;
  std::map<std::int64_t, std::size_t> processes_;
  std::set<int> ended_;
  std::set<int> idle_threads_;
  bool has_exec_dump_ = false;
};

}  // namespace

std::vector<std::string> following_arguments(bool regions) {
  // With threads kept apart, a marker could dump only its own.
  std::vector<std::string> arguments{"--trace-children=yes",
                                     regions ? "--instr-atstart=no" : "--separate-threads=yes"};
  // A forked child starts with its parent's costs, and an exec forgets those of the process.
  for (const char* function :
       {"fork", "_Fork", "vfork", "clone", "execve", "syscall.rawVforkSyscall*"}) {
    arguments.push_back(fmt::format("--dump-before={}", function));
  }
  return arguments;
}

Repeat read_processes(const Ended& ended, bool regions) { return Collector(ended).read(regions); }

}  // namespace tallygrind::detail
