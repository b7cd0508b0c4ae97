#pragma once

#include <chrono>
#include <list>

#include "collector/callgrind/binaries.hpp"
#include "collector/callgrind/regions.hpp"
#include "collector/child/child.hpp"
#include "collector/compile/inputs.hpp"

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
  /// Whether it is still there, and has loaded no file that has changed since.
  bool is_fresh();
  /// Whether it was started as `job` and `options` would start it.
  bool suits(const Job& job, const CallgrindOptions& options) const;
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

  timespec started_ = file_clock_now();
  Job job_;
  std::filesystem::path folder_ = std::filesystem::current_path();
  const Conditions& conditions_;
  Valgrind valgrind_;
  CallgrindOptions options_;
  Binaries binaries_;
  Child child_;
  std::optional<Time> loading_since_ = Time::clock::now();
  bool can_fork_ = false;
  ChildStatus status_;
  std::string log_;
  Inputs loaded_;
  /// Nothing if they changed while it loaded.
  std::optional<std::string> fingerprint_;
  std::int32_t jobs_started_ = 0;
  std::map<int, Running> running_;
};

/// The few parents that were used last.
class LoadedParents {
 public:
  explicit LoadedParents(std::size_t most) : most_(most) {}

  LoadedParent& load(const Job& job, const Conditions& conditions, const CallgrindOptions& options);
  void drop(const LoadedParent* parent);

 private:
  std::size_t most_;
  std::list<LoadedParent> parents_;
};

}  // namespace tallygrind::detail
