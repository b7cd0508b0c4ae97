#pragma once

#include <chrono>

#include "collector/callgrind/binaries.hpp"
#include "collector/callgrind/regions.hpp"
#include "collector/child/child.hpp"

namespace tallygrind::detail {

/// Told of each job as it ends, by its index. Its files go when this returns.
using OnEnded = std::function<void(std::size_t, const Ended&)>;

/// A program that is loaded under Valgrind once, and forks a child for each job.
class LoadedParent {
 public:
  /// Waits until it has loaded. Throws if it fails before that.
  LoadedParent(Job job, const Conditions& conditions, const CallgrindOptions& options);
  LoadedParent(const LoadedParent&) = delete;
  LoadedParent& operator=(const LoadedParent&) = delete;
  ~LoadedParent();

  /// False if it has threads, which a child would lack.
  bool can_fork() const { return can_fork_; }
  /// Whether it is still there, and was started as `job` and `options` would start it.
  bool suits(const Job& job, const CallgrindOptions& options);
  void count(const std::vector<Job>& jobs, const CallgrindOptions& options, int at_once,
             const OnEnded& on_ended);

 private:
  using Time = std::chrono::steady_clock::time_point;
  struct Running {
    std::size_t job;
    std::filesystem::path folder;
    Time started = Time::clock::now();
    bool timed_out = false;
    std::string whereabouts{};
  };

  void start(const Job& job, std::size_t index);
  protocol::Reply ask(std::int32_t request);
  protocol::Reply receive();
  bool is_overdue(Time started) const;
  void watch();
  Outcome outcome_of(const protocol::Reply& reply, const Running& ended) const;
  std::vector<std::string> family_of(int process) const;
  void remove_files(const std::vector<std::string>& family) const;

  Job job_;
  const Conditions& conditions_;
  Valgrind valgrind_;
  CallgrindOptions options_;
  Binaries binaries_;
  Child child_;
  std::optional<Time> loading_since_ = Time::clock::now();
  bool can_fork_ = false;
  ChildStatus status_;
  std::string log_;
  std::int32_t jobs_started_ = 0;
  std::map<int, Running> running_;
};

}  // namespace tallygrind::detail
