#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tallygrind {

enum class Reader : char {
  native,   ///< Reads callgrind.out itself.
  annotate  ///< Runs `callgrind_annotate`: far slower, and without line costs.
};

/// Both give the same counts.
enum class CountingEngine : char {
  tally,     ///< Our own tool on Valgrind's core, which is several times as fast.
  callgrind  ///< The reference. It serves `cache_sim` and `branch_sim`.
};

struct CallgrindOptions {
  /// How many iterations are counted.
  std::int64_t number = 100;
  /// Each repeat is a new process.
  int repeats = 1;
  /// Iterations before those counted; by default `number`, but 10 at most.
  std::optional<std::int64_t> warm_up{};
  /// Globs for functions or objects to treat as noise, beyond the built-in ones.
  std::vector<std::string> noise{};
  bool cache_sim = false;
  bool branch_sim = false;
  Reader reader = Reader::native;
  /// Where to save the profile in Callgrind's format, for KCachegrind and the like.
  std::filesystem::path keep_profile{};
  /// Adds the event "Cycles", an estimate of time, and the events of both simulations.
  bool cycles = false;
  /// Adds the events "Allocs", "AllocBytes" and "PeakBytes". With Callgrind, that takes one more
  /// run.
  bool memory = false;
  /// For Python: finds the Python functions that ran, in one more run. The count stays the same.
  bool python_frames = true;
  /// By default `tally`, unless it was not built or another option needs Callgrind.
  std::optional<CountingEngine> engine{};
  /// Whether the code may run more often than `repeats` asks. A single count is then checked by up
  /// to two more if the code keeps reading a clock or draws real randomness.
  bool may_run_again = true;
};

struct BlockedOptions {
  /// Seconds of samples to take in each process.
  double min_run_time = 0.2;
  /// Each repeat is a new process.
  int repeats = 1;
  /// Runs per sample; by default as many as make the clock's cost negligible.
  std::optional<std::int64_t> number{};
  /// Takes exactly this many samples in each process, however long that is.
  std::optional<std::int64_t> samples{};
};

enum class GpuCache : char {
  cold,  ///< L2 is overwritten before each run.
  hot    ///< Runs follow each other in a batch.
};

/// For timing work on a GPU.
struct GpuOptions {
  /// By default cold, unless a sample is to have several runs.
  std::optional<GpuCache> cache{};
  /// The statement waits for the GPU, so launch latency cannot be kept out of its event time.
  bool synchronises = false;
};

/// What any kind of code is measured under.
struct Conditions {
  /// For OpenMP and BLAS.
  int threads = 1;
  /// The measured code sees none of the caller's variables, only these.
  std::map<std::string, std::string> env{};
  /// Seconds that each measured process may take; 0 for no limit.
  double timeout = 600;
  std::string valgrind{};
  GpuOptions gpu{};
  /// Told of each long step as it begins.
  std::function<void(std::string_view)> on_progress{};
  /// Given what the measured code prints. Otherwise that is shown only after a failure.
  std::function<void(std::string_view)> on_output{};
  /// For Python: whether the garbage collector runs. By default, as under the suite's own tool.
  std::optional<bool> collects_garbage{};
};

struct AdaptiveOptions {
  /// Sampling stops once the interquartile range is below this fraction of the median.
  double threshold = 0.1;
  double min_run_time = 0.01;
  double max_run_time = 10;
  int repeats = 1;
};

}  // namespace tallygrind
