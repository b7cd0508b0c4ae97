#include "collector/valgrind/loaded_parent.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "collector/system/machine.hpp"
#include "collector/valgrind/limits.hpp"
#include "collector/valgrind/vgdb.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

Job as_server(Job job) {
  job.plan = {.mode = protocol::Mode::serve};
  job.choice.clear();
  return job;
}

}  // namespace

LoadedParent::LoadedParent(const ValgrindEngine& engine, Job job, const Conditions& conditions)
    : engine_(engine),
      job_(as_server(std::move(job))),
      conditions_(conditions),
      valgrind_(engine.program(conditions)),
      child_(engine.start(job_, conditions, valgrind_)) {
  can_fork_ = receive().process == 0;
  loading_since_.reset();
  status_ = child_.status();
  log_ = valgrind_log(child_.scratch(), child_.process().id());
  const std::string files = status_.last(protocol::loaded_key);
  for (const std::string_view file : split(files, "\n")) loaded_.files.emplace(file);
  if (!files.empty()) {
    for (const CodeFile& file : code_files_among(mapped_code(child_.process().id()), job_)) {
      loaded_.files.insert(file.path);
    }
  }
  fingerprint_ = loaded_.fingerprint();
  if (!loaded_.older_than(started_)) fingerprint_.reset();
}

LoadedParent::~LoadedParent() {
  for (const auto& [process, running] : running_) ::kill(-process, SIGKILL);
}

bool LoadedParent::is_fresh() {
  return running_.empty() && !child_.process().has_ended() && fingerprint_ == loaded_.fingerprint();
}

void LoadedParent::count(const std::vector<Job>& jobs, int at_once, const OnEnded& on_ended) {
  std::size_t next = 0;
  const auto fill = [&] {
    for (; next < jobs.size() && std::ssize(running_) < at_once; ++next) start(jobs[next], next);
  };
  for (fill(); !running_.empty();) {
    const protocol::Reply reply = ask(protocol::wait_request);
    const auto found = running_.extract(reply.process);
    if (found.empty()) continue;  // A child of the program's own start-up.
    fill();                       // First, so that the next case runs while we read this one.
    const Running& ended = found.mapped();
    const std::vector<std::string> family = family_of(reply.process);
    const Job& job = jobs[ended.job];
    const Outcome outcome = outcome_of(reply, ended);
    const ChildStatus status = ChildStatus(status_).read(ended.folder);
    Diagnosis diagnosis = diagnose(subject_of(job, status), outcome,
                                   valgrind_log(child_.scratch(), reply.process), log_);
    on_ended(
        ended.job,
        {job, outcome, status, std::move(diagnosis), family.size() - 1,
         *engine_.profiles({job, conditions_, child_.scratch().path(), reply.process, binaries_})});
    fs::remove_all(ended.folder);
    remove_files(family);
  }
}

void LoadedParent::start(const Job& job, std::size_t index) {
  const fs::path folder = child_.scratch().path() / std::to_string(jobs_started_);
  fs::create_directory(folder);
  write_plan(folder, job);
  loading_since_ = Time::clock::now();
  running_.emplace(ask(jobs_started_++).process, Running{index, folder});
  loading_since_.reset();
}

protocol::Reply LoadedParent::ask(std::int32_t request) {
  child_.send(request);
  return receive();
}

protocol::Reply LoadedParent::receive() {
  if (protocol::Reply reply; child_.receive(reply, [this] { watch(); })) return reply;
  const Outcome outcome = child_.process().wait();
  const std::string log = valgrind_log(child_.scratch(), child_.process().id());
  if (log.empty()) ValgrindEngine::require_started(valgrind_, outcome);
  const ChildStatus status = child_.status();
  require_finished(job_, outcome, status, diagnose(subject_of(job_, status), outcome, log));
  throw Error("the program ended before its cases were counted.");
}

bool LoadedParent::is_overdue(Time started) const {
  return conditions_.timeout > 0 &&
         std::chrono::duration<double>(Time::clock::now() - started).count() > conditions_.timeout;
}

void LoadedParent::watch() {
  constexpr std::uintmax_t most_error_bytes = std::uintmax_t{16} << 20U;
  if (loading_since_ && is_overdue(*loading_since_)) {
    throw explain_failure("the program's start-up",
                          {.timed_out = true,
                           .timeout_s = conditions_.timeout,
                           .whereabouts = whereabouts_under(valgrind_, child_.scratch().path(),
                                                            child_.process().id())});
  }
  for (auto& [process, running] : running_) {
    if (is_overdue(running.started) && !std::exchange(running.timed_out, true)) {
      running.whereabouts = whereabouts_under(valgrind_, child_.scratch().path(), process);
      ::kill(-process, SIGKILL);
    }
    const fs::path errors = running.folder / protocol::errors_file;
    std::error_code absent;
    if (fs::file_size(errors, absent) > most_error_bytes && !absent) {
      fs::resize_file(errors, 0, absent);
    }
  }
}

Outcome LoadedParent::outcome_of(const protocol::Reply& reply, const Running& ended) const {
  const bool signalled = WIFSIGNALED(reply.wait_status);
  return {.exit_status = signalled ? 0 : WEXITSTATUS(reply.wait_status),
          .signal = signalled ? WTERMSIG(reply.wait_status) : 0,
          .timed_out = ended.timed_out && signalled,
          .timeout_s = conditions_.timeout,
          .log = read_if_present(ended.folder / protocol::errors_file),
          .whereabouts = ended.whereabouts};
}

/// The process and its children. Valgrind starts each one's log with its parent's id.
std::vector<std::string> LoadedParent::family_of(int process) const {
  std::vector<std::string> family{std::to_string(process)};
  for (const auto& entry : fs::directory_iterator(child_.scratch().path())) {
    if (entry.path().stem() == "log" &&
        contains(read_if_present(entry.path()), fmt::format("Parent PID: {}\n", process))) {
      family.push_back(entry.path().extension().string().substr(1));
    }
  }
  return family;
}

/// Or the folder would grow with the suite, and process ids could come round again.
void LoadedParent::remove_files(const std::vector<std::string>& family) const {
  for (const auto& entry : fs::directory_iterator(child_.scratch().path())) {
    const std::string name = entry.path().filename().string();
    const std::vector<std::string_view> fields = split(name, ".");
    if (fields.size() > 1 && std::ranges::count(family, fields[1]) != 0) fs::remove(entry.path());
  }
}

}  // namespace tallygrind::detail
