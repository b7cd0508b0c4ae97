#include "collector/suite/many_cases.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <future>
#include <mutex>

#include "collector/child/failure.hpp"
#include "stats/io/files.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// One loaded program under Valgrind, and the cases that it has forked.
class ForkServer {
 public:
  explicit ForkServer(const ManyCases& work)
      : work_(work),
        channel_(make_channel()),
        job_(work.launch, {.channel = channel_[1].get(), .mode = protocol::Mode::serve}),
        server_(command()) {
    channel_[1] = Descriptor();
  }
  ForkServer(const ForkServer&) = delete;
  ForkServer& operator=(const ForkServer&) = delete;
  ~ForkServer() {
    for (const auto& [process, running] : running_) ::kill(-process, SIGKILL);
  }

  bool can_fork() {
    const bool can = receive().process == 0;
    is_loaded_ = true;
    status_ = job_.status();
    return can;
  }

  void run() {
    std::size_t next = 0;
    const auto fill = [&] {
      while (next < work_.orders.size() && std::ssize(running_) < work_.jobs) start(next++);
    };
    for (fill(); !running_.empty();) {
      const protocol::Reply reply = ask(protocol::wait_request);
      const auto ended = running_.extract(reply.process);
      if (ended.empty()) continue;  // A child of the program's own start-up.
      fill();                       // First, so that the next case runs while we read this one.
      conclude(reply, ended.mapped());
    }
  }

 private:
  struct Running {
    std::size_t order;
    Clock::time_point started = Clock::now();
    bool timed_out = false;
  };

  Command command() const {
    Command command = job_.command(counting_words(work_.valgrind, work_.options, job_));
    command.timeout_s = 0;  // The limit is for loading and for each case, not for all together.
    return command;
  }

  fs::path folder_of(std::size_t order) const {
    return job_.scratch().path() / std::to_string(order);
  }

  void start(std::size_t order) {
    fs::create_directory(folder_of(order));
    write_plan(folder_of(order), counting_plan(work_.options), work_.orders[order]);
    running_.emplace(ask(static_cast<std::int32_t>(order)).process, Running{order});
  }

  protocol::Reply ask(std::int32_t request) {
    ::send(channel_[0].get(), &request, sizeof request, MSG_NOSIGNAL);
    return receive();
  }

  protocol::Reply receive() {
    protocol::Reply reply;
    if (server_.wait_until_readable(channel_[0].get(), [this] { watch(); }) &&
        ::recv(channel_[0].get(), &reply, sizeof reply, 0) == sizeof reply) {
      return reply;
    }
    const Outcome outcome = server_.wait();
    const std::string log = valgrind_log(job_.scratch(), server_.id());
    if (log.empty()) work_.valgrind.require_started(outcome);
    if (job_.status().records().empty() && outcome.succeeded()) {
      throw Error(
          "the program is linked with -static, so tallygrind cannot get into it. Link it to the C "
          "library dynamically.");
    }
    require_finished(work_.launch, outcome, job_.status(), log);
    throw Error("the program ended before its cases were counted.");
  }

  bool is_overdue(Clock::time_point started) const {
    return work_.launch.timeout_s > 0 &&
           std::chrono::duration<double>(Clock::now() - started).count() > work_.launch.timeout_s;
  }

  void watch() {
    constexpr std::uintmax_t most_error_bytes = std::uintmax_t{16} << 20U;
    if (!is_loaded_ && is_overdue(started_)) {
      throw Error(
          fmt::format("timed out: the program was still loading after {} s. Raise --timeout.",
                      amount(work_.launch.timeout_s)));
    }
    for (auto& [process, running] : running_) {
      if (is_overdue(running.started) && !std::exchange(running.timed_out, true)) {
        ::kill(-process, SIGKILL);
      }
      const fs::path errors = folder_of(running.order) / protocol::errors_file;
      std::error_code absent;
      if (fs::file_size(errors, absent) > most_error_bytes && !absent) {
        fs::resize_file(errors, 0, absent);
      }
    }
  }

  void conclude(const protocol::Reply& reply, const Running& ended) {
    const fs::path folder = folder_of(ended.order);
    const bool signalled = WIFSIGNALED(reply.wait_status);
    const Outcome outcome{.exit_status = signalled ? 0 : WEXITSTATUS(reply.wait_status),
                          .signal = signalled ? WTERMSIG(reply.wait_status) : 0,
                          .timed_out = ended.timed_out && signalled,
                          .log = read_if_present(folder / protocol::errors_file)};
    if (work_.launch.on_output) work_.launch.on_output(outcome.log);
    const std::vector<std::string> family = family_of(reply.process);
    const EndedChild child{job_.scratch(), reply.process, outcome,
                           ChildStatus(status_).read(folder), family.size() - 1};
    work_.on_counted(ended.order, [&] {
      return read_regions(work_.launch, work_.valgrind, work_.options, work_.orders[ended.order],
                          child);
    });
    // Or the folder would grow with the suite, and process ids could come round again.
    fs::remove_all(folder);
    for (const auto& entry : fs::directory_iterator(job_.scratch().path())) {
      const std::string name = entry.path().filename().string();
      const std::vector<std::string_view> fields = split(name, ".");
      if (fields.size() > 1 && std::ranges::count(family, fields[1]) != 0) fs::remove(entry.path());
    }
  }

  /// The process and its children. Valgrind starts each one's log with its parent's id.
  std::vector<std::string> family_of(int process) const {
    std::vector<std::string> family{std::to_string(process)};
    for (const auto& entry : fs::directory_iterator(job_.scratch().path())) {
      if (entry.path().stem() != "log" ||
          !contains(read_if_present(entry.path()), fmt::format("Parent PID: {}\n", process))) {
        continue;
      }
      family.push_back(entry.path().extension().string().substr(1));
    }
    return family;
  }

  const ManyCases& work_;
  std::array<Descriptor, 2> channel_;
  Job job_;
  Process server_;
  Clock::time_point started_ = Clock::now();
  bool is_loaded_ = false;
  ChildStatus status_;
  std::map<int, Running> running_;
};

}  // namespace

bool ManyCases::count_forked() const {
  ForkServer server(*this);
  if (!server.can_fork()) return false;
  server.run();
  return true;
}

void ManyCases::count_in_new_processes() const {
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  const auto work = [&] {
    for (std::size_t order = 0; (order = next++) < orders.size();) {
      std::future<Repeat> counted = std::async(std::launch::deferred, [&] {
        return count_once(launch, valgrind, options, orders[order]);
      });
      counted.wait();
      const std::scoped_lock lock(reporting);
      on_counted(order, [&] { return counted.get(); });
    }
  };
  std::vector<std::future<void>> workers;
  while (workers.size() < std::min(static_cast<std::size_t>(jobs), orders.size())) {
    workers.push_back(std::async(std::launch::async, work));
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace tallygrind::detail
