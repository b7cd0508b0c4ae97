#include "collector/callgrind/whole_command.hpp"

#include <gnu/libc-version.h>

#include <algorithm>
#include <set>

#include "collector/child/environment.hpp"
#include "collector/child/failure.hpp"
#include "stats/io/files.hpp"
#include "stats/result/load.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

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
  Collector(const Valgrind& valgrind, const CallgrindOptions& options)
      : valgrind_(valgrind), options_(options) {}

  Repeat read(const Scratch& scratch, bool regions, std::size_t left_running) && {
    std::string folder;
    for (const auto& [key, image] : find_images(scratch)) {
      // Process ids rise, so the first in a folder is the one that the others forked from.
      if (std::exchange(folder, key.first) != key.first) idle_threads_.clear();
      add(image,
          static_cast<int>(processes_.emplace(key.second, processes_.size() + 1).first->second));
    }
    if (parts_.empty()) {
      throw Error(regions
                      ? "no instruction ran between TALLYGRIND_START() and TALLYGRIND_STOP(). To "
                        "count the whole command, pass --whole."
                      : "Callgrind wrote no profile. Check that the temporary folder has room.");
    }
    ProfileFile sum = sum_profiles(std::move(parts_));
    CallgrindStats& stats = repeat_.stats;
    stats.info = describe(ChildStatus(), sum);
    stats.info.context["libc"] = fmt::format("glibc {}", gnu_get_libc_version());
    if (stats.parts.size() > 1) stats.info.context["unpinned"] += ", scheduling";
    stats.profile = std::move(sum.profile);
    stats.noise = options_.noise;
    if (const std::size_t lost = std::max(processes_.size() - ended_.size(), left_running);
        lost != 0) {
      stats.info.warnings.push_back(
          fmt::format("Left out of the count: the last work of {} that had not ended with the "
                      "command, or got SIGKILL. Make the command wait for its children.",
                      count_of(static_cast<std::int64_t>(lost), "process", "processes")));
    }
    if (regions && has_exec_dump_) {
      stats.info.warnings.emplace_back(
          "Left out of the count: the programs that were started within a region. Give them "
          "markers of their own, or pass --whole.");
    }
    return std::move(repeat_);
  }

 private:
  void add(const Image& image, int process) {
    if (image.has_final_dump) ended_.insert(process);
    const std::set<int> inherited = idle_threads_;
    for (const auto& [thread, dumps] : image.by_thread) {
      has_exec_dump_ = has_exec_dump_ || std::ranges::any_of(dumps, [](const fs::path& dump) {
                         return file_contains(dump, "Trigger: --dump-before=execve");
                       });
      // Only the forking thread dumps beforehand. A child has the others' costs too, as they were.
      if (inherited.contains(thread)) continue;
      if (image.by_thread.size() > 1 && std::ranges::none_of(dumps, dumped_before_fork)) {
        idle_threads_.insert(thread);
      }
      ProfileFile part = valgrind_.read(dumps, options_.reader);
      const Cost total = part.profile.total()[0];
      if (total == 0) continue;
      repeat_.stats.parts.push_back({process, thread, without_padding(part.command), total});
      parts_.push_back(std::move(part));
      for (const fs::path& dump : dumps) {
        repeat_.raw_profile += options_.keep_profile.empty() ? "" : read_if_present(dump);
      }
    }
  }

  static bool dumped_before_fork(const fs::path& dump) {
    return file_contains(dump, "Trigger: --dump-before=_Fork") ||
           file_contains(dump, "Trigger: --dump-before=fork");
  }

  const Valgrind& valgrind_;
  const CallgrindOptions& options_;
  Repeat repeat_;
  std::vector<ProfileFile> parts_;
  std::map<std::int64_t, std::size_t> processes_;
  std::set<int> ended_;
  std::set<int> idle_threads_;
  bool has_exec_dump_ = false;
};

Command command_for(const Launch& launch, const Valgrind& valgrind, const CallgrindOptions& options,
                    const WholeCommand& whole, const Scratch& scratch) {
  write_file(scratch.path() / "launcher", whole.launcher);
  fs::permissions(scratch.path() / "launcher", fs::perms::owner_all);
  fs::create_symlink(valgrind.path(), scratch.path() / "valgrind");
  std::vector<std::string> words = valgrind.callgrind_words(options, scratch);
  words[0] = scratch.padded_path() + "/launcher";
  words.emplace_back("--trace-children=yes");
  // With threads kept apart, a marker could dump only its own.
  words.emplace_back(whole.regions ? "--instr-atstart=no" : "--separate-threads=yes");
  // A forked child starts with its parent's costs, and an exec forgets those of the process.
  for (const char* function :
       {"fork", "_Fork", "vfork", "clone", "execve", "syscall.rawVforkSyscall*"}) {
    words.push_back(fmt::format("--dump-before={}", function));
  }

  append(words, program_words(launch));

  Environment environment = starting_environment(launch, protocol::Mode::count, scratch);
  environment.insert(
      {{"PYTHONHASHSEED", "0"}, {"PYTHONDONTWRITEBYTECODE", "1"}, {"PERL_HASH_SEED", "0"}});
  if (whole.regions) environment[regions_variable] = "1";
  return {.words = std::move(words),
          .environment = std::move(environment),
          .input = whole.input,
          .timeout_s = launch.timeout_s,
          .counts_left_running = true,
          .on_log = launch.on_output};
}

Repeat count_command_once(const Launch& launch, const Valgrind& valgrind,
                          const CallgrindOptions& options, const WholeCommand& whole) {
  const Scratch scratch;
  Process child(command_for(launch, valgrind, options, whole, scratch));
  const Outcome outcome = child.wait();
  const std::string log = valgrind_log(scratch, child.id());
  if (log.empty()) valgrind.require_started(outcome);
  if (outcome.timed_out || outcome.signal != 0) {
    throw Error(explain_failure("the command", launch, outcome, log));
  }
  if (outcome.exit_status != whole.expected_status) {
    throw Error(fmt::format(
        "the command exited with status {0}, not {1}. If that is right, pass --expect-exit {0}. It "
        "sees none of your environment but what --env passes.{2}",
        outcome.exit_status, whole.expected_status, last_lines("Its last output:", outcome.log)));
  }
  return Collector(valgrind, options).read(scratch, whole.regions, outcome.left_running);
}

}  // namespace

CallgrindStats count_command(const Launch& launch, const CallgrindOptions& options,
                             const WholeCommand& command) {
  const Valgrind valgrind(launch.valgrind);
  if (options.repeats > 1 && fs::is_fifo(command.input)) {
    throw UsageError("a pipe can be read only once. With --repeats, give --stdin a file.");
  }
  std::vector<Repeat> repeats;
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    launch.report_progress("counting under Callgrind", repeat, options.repeats);
    repeats.push_back(count_command_once(launch, valgrind, options, command));
  }
  return conclude(std::move(repeats), options);
}

}  // namespace tallygrind::detail
