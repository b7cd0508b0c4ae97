#pragma once

#include <functional>
#include <memory>
#include <tallygrind/error.hpp>
#include <tallygrind/options.hpp>
#include <tallygrind/result.hpp>

namespace tallygrind {

namespace detail {
struct Script;
}

enum class Language : char { cpp, c, python, cuda };

/// What to measure: `stmt`, or a `file`, or a `symbol` to `load`.
struct TimerOptions {
  std::string stmt{};
  /// Runs once before the loop, in the statement's scope, and is not measured.
  std::string setup{};
  /// Goes at file scope: includes, types, functions.
  std::string global_setup{};
  /// A file that holds all three; see docs/snippets.md.
  std::filesystem::path file{};
  /// A shared library, and a `void f()` in it.
  std::filesystem::path load{};
  std::string symbol{};
  std::string name{};

  /// By default C++, unless `file` ends in .c, .cu or .py, or `python` is given.
  std::optional<Language> lang{};
  /// By default g++ (for C, gcc), or else clang; for CUDA, nvcc.
  std::string cxx{};
  /// Split as a shell would. They follow the default -O2, and so override it.
  std::string cxxflags{};
  std::string ldflags{};
  bool use_cache = true;
  /// The interpreter, or the folder of a virtual environment; by default python3.
  std::string python{};

  /// These are those of `Conditions`.
  int threads = Conditions().threads;
  std::map<std::string, std::string> env{};
  double timeout = Conditions().timeout;
  std::string valgrind{};
  std::function<void(std::string_view)> on_progress{};
  std::function<void(std::string_view)> on_output{};
  GpuOptions gpu{};

  /// What one run of the statement reads and writes, for its bandwidth.
  std::int64_t bytes = 0;
  /// Names and values that describe the snippet. They join its name, and tables can pivot on them.
  std::vector<std::pair<std::string, std::string>> parameters{};
  /// As in `Conditions`.
  std::optional<bool> collects_garbage{};
};

/// Counts or times a piece of code in a child process. It is built once, on first use, and copies
/// of a Timer share that build. Every method throws `Error` rather than give a meaningless number.
class Timer {
 public:
  explicit Timer(TimerOptions options);
  /// For the Python package. Not for direct use.
  Timer(TimerOptions options, const detail::Script& script);

  CallgrindStats collect_callgrind(const CallgrindOptions& options = {}) const;

  /// One sample of `number` runs.
  Measurement timeit(std::int64_t number = 1'000'000) const;
  /// Samples for a fixed time.
  Measurement blocked_autorange(const BlockedOptions& options = {}) const;
  /// Samples until the spread is small.
  Measurement adaptive_autorange(const AdaptiveOptions& options = {}) const;
  /// `collect_callgrind` and then `blocked_autorange`.
  Benchmark count_and_time(const CallgrindOptions& counting, const BlockedOptions& timing) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace tallygrind
