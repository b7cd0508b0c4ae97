#include "collector/valgrind/engine.hpp"

#include <fmt/format.h>

#include <utility>

#include "collector/valgrind/embedded.hpp"
#include "collector/valgrind/limits.hpp"
#include "collector/valgrind/loaded_parent.hpp"
#include "collector/valgrind/vgdb.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> core_arguments(const Valgrind& valgrind, const Job& job,
                                        const Scratch& scratch) {
  std::vector<std::string> arguments{
      valgrind.path().string(),
      "--command-line-only=yes",  // No VALGRIND_OPTS or .valgrindrc.
      "--vgdb=yes",               // To ask where the threads are after a timeout.
      vgdb_prefix_argument(scratch.path()),
      "--fair-sched=yes",  // Threads take turns, so one that spins cannot starve the rest.
      fmt::format("--main-stacksize={}", main_stack_bytes()),
      fmt::format("--max-threads={}", most_threads),
      "--log-file=" + scratch.padded_path() + "/log.%p",
      "--trace-children=yes"};  // Also lets `vgdb` reach a forked process.
  if (!job.recording.following) arguments.emplace_back("--trace-children-skip=*");
  return arguments;
}

/// Valgrind opens a log for each process that forks off, whether or not that then runs a program.
std::vector<fs::path> logs_in(const Scratch& scratch) {
  std::vector<fs::path> logs;
  for (const auto& entry : fs::directory_iterator(scratch.path())) {
    if (entry.path().filename().string().starts_with("log.")) logs.push_back(entry);
  }
  return logs;
}

}  // namespace

Child ValgrindEngine::start(const Job& job, const Conditions& conditions,
                            const Valgrind& valgrind) const {
  require_no_sanitizer(job.program);
  return {job, conditions, [&](Command& command, const Scratch& scratch) {
            const std::vector<std::string> measured =
                std::exchange(command.arguments, core_arguments(valgrind, job, scratch));
            if (const char* const relocated = std::getenv("VALGRIND_LIB");
                relocated != nullptr && fs::exists(fs::path(relocated) / "default.supp")) {
              command.environment.emplace("VALGRIND_LIB", relocated);
            }
            // Valgrind keeps its own files just below this limit, and does not start if that is
            // near 2^30.
            command.most_open_files = std::size_t{1} << 20U;
            command.on_timeout = [valgrind, folder = scratch.path()](int process) {
              return whereabouts_under(valgrind, folder, process);
            };
            add_tool(command, job, scratch);
            append(command.arguments, measured);
          }};
}

void ValgrindEngine::require_started(const Valgrind& valgrind, const Outcome& outcome) {
  if (outcome.timed_out) return;
  if (const std::optional<Error> limit = diagnose("the program", outcome, outcome.log).limit) {
    throw Error(*limit);
  }
  throw Error(fmt::format("{} did not start its tool; check it with `tallygrind doctor`. {}",
                          valgrind.path().string(),
                          without_padding(std::string(trim(outcome.log)))));
}

void ValgrindEngine::run(const Job& job, const Conditions& conditions, Binaries& binaries,
                         const std::function<void(const Ended&)>& on_ended) {
  const Valgrind valgrind = program(conditions);
  Child child = start(job, conditions, valgrind);
  const Outcome outcome = child.process().wait();
  const ChildStatus status = child.status();
  const Scratch& scratch = child.scratch();
  const std::vector<fs::path> logs = logs_in(scratch);
  std::string log;
  if (job.recording.following) {
    if (scratch.is_full()) {
      throw Error("the temporary folder is full. Set TMPDIR to one with room.");
    }
    for (const fs::path& path : logs) log += read_if_present(path);
  } else {
    log = valgrind_log(scratch, child.process().id());
  }
  if (log.empty() && status.records().empty()) require_started(valgrind, outcome);
  const std::size_t ours = 1 + status.all(protocol::own_child_key).size();
  on_ended({job, outcome, status, diagnose(subject_of(job, status), outcome, log),
            logs.size() - std::min(ours, logs.size()),
            *profiles({job, conditions, scratch.path(), child.process().id(), binaries})});
}

std::unique_ptr<LoadedProgram> ValgrindEngine::load(const Job& job, const Conditions& conditions) {
  return std::make_unique<LoadedParent>(*this, job, conditions);
}

void add_launcher(Command& command, const Scratch& scratch) {
  write_file(scratch.path() / "launcher", embedded::launcher_program());
  fs::permissions(scratch.path() / "launcher", fs::perms::owner_all);
  fs::create_symlink(command.arguments[0], scratch.path() / "valgrind");
  command.arguments[0] = scratch.padded_path() + "/launcher";
}

std::string valgrind_log(const Scratch& scratch, int process) {
  return read_if_present(scratch.path() / fmt::format("log.{}", process));
}

}  // namespace tallygrind::detail
