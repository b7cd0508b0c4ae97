#pragma once

#include <chrono>

#include "collector/binaries/binaries.hpp"
#include "collector/compile/inputs.hpp"
#include "collector/valgrind/engine.hpp"

namespace tallygrind::detail {

class LoadedParent final : public LoadedProgram {
 public:
  LoadedParent(const ValgrindEngine& engine, Job job, const Conditions& conditions);
  LoadedParent(const LoadedParent&) = delete;
  LoadedParent& operator=(const LoadedParent&) = delete;
  ~LoadedParent() override;

  bool can_fork() const override { return can_fork_; }
  bool is_fresh() override;
  void count(const std::vector<Job>& jobs, int at_once, const OnEnded& on_ended) override;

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
  const ValgrindEngine& engine_;
  Job job_;
  const Conditions& conditions_;
  Valgrind valgrind_;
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

}  // namespace tallygrind::detail
