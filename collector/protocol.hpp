#pragma once

#include <cstdint>

/// What the collector and the runtime in the measured child agree on.
///
/// The child finds its job folder in `job_variable`. It reads the plan and its environment there,
/// and appends a record to the status file as it reaches each stage, so that the collector can say
/// where a dead child was. Files rather than open descriptors, which measured code may close.
namespace tallygrind::protocol {

inline constexpr std::uint64_t version = 1;

inline constexpr const char* job_variable = "TALLYGRIND_JOB";
inline constexpr const char* plan_file = "plan";
inline constexpr const char* environment_file = "environment";  // "K=V", each ending in NUL.
/// For a program with a harness of its own; see runtime/hooking/directions.hpp.
inline constexpr const char* hooks_file = "hooks";
inline constexpr const char* choice_file = "choice";
/// Of the hooks: the function of the preloaded library that installs them.
inline constexpr const char* installer_key = "installer";
/// And whose `std::string` the harness has, as a `Strings`.
inline constexpr const char* strings_key = "strings";
enum class Strings : std::uint8_t { libstdcxx, libstdcxx_before_cxx11, libcxx };
inline constexpr const char* status_file = "status";
inline constexpr const char* errors_file = "errors";  // Standard error of a forked case.

enum class Mode : std::uint8_t {
  count,
  time,
  list,  ///< Report the cases of a suite.
  serve  ///< Fork a child for each request, to count one case.
};

constexpr bool is_under_valgrind(Mode mode) { return mode == Mode::count || mode == Mode::serve; }

struct Plan {
  std::uint64_t protocol_version = version;
  /// For Google Benchmark, 0 leaves the count to the program.
  std::uint64_t number = 0;
  std::uint64_t warm_up = 0;
  std::uint32_t case_index = 0;
  /// How many threads Google Benchmark runs the case on.
  std::uint32_t threads = 1;
  /// A socket. For `Mode::time` the collector sends a `Request` and gets a `Block`.
  std::int32_t channel = -1;
  Mode mode = Mode::count;
  /// Simulated caches and predictors must see the warm-up too.
  bool simulates = false;
  /// Suites that were linked with a release would look for a library that is gone.
  bool is_retired = false;
  bool uses_cuda = false;
};

static_assert(sizeof(Plan) == 40, "suites that were linked with a release read this much");

struct Request {
  /// 0 ends a loop: first the empty one, then the statement's.
  std::int64_t size = 0;
  /// For work on a GPU.
  bool flushes_cache = false;
  bool holds_stream = false;
};

struct Block {
  std::int64_t measured_ns = 0;
  /// With the setup of each iteration.
  std::int64_t total_ns = 0;
  /// For work on a GPU, whose `measured_ns` is the synchronised wall time.
  double event_ns = 0;
  bool is_on_gpu = false;
  bool hold_expired = false;
  /// Suites that were linked with the first release send only what comes before these.
  alignas(8) float clock_mhz = 0;
  float rated_mhz = 0;
};

/// A server first sends a `Reply` whose `process` is 0, or -1 if it has threads and cannot fork.
/// Then each request, a `std::int32_t`, gets one: a job number forks a child for the subfolder of
/// that name, and `wait_request` waits for any child to end.
struct Reply {
  std::int32_t process = 0;
  std::int32_t wait_status = 0;
};
inline constexpr std::int32_t wait_request = -1;

/// A suite has this text in its file, which tells it from other programs without running it.
inline constexpr const char* suite_signature = "This program is a tallygrind suite.";

/// Status records are "key value", each ending in NUL.
inline constexpr const char* stage_key = "stage";
inline constexpr const char* error_key = "error";
inline constexpr const char* unpinned_key = "unpinned";
inline constexpr const char* unpinned_threads = "thread scheduling";
inline constexpr const char* libc_key = "libc";
inline constexpr const char* features_key = "cpu_features";
inline constexpr const char* busy_threads_key = "busy_threads";
/// Before and after the statement's loop: `children_alive`, or a number that rises with each child
/// process that has ended.
inline constexpr const char* children_key = "children";
inline constexpr const char* children_alive = "alive";
/// The runtime has forked a process for a purpose of its own.
inline constexpr const char* own_child_key = "own_child";
inline constexpr const char* module_key = "module";  // "NAME=PATH"

/// The files that a server has read so far, one on each line. It is not used after one changes.
inline constexpr const char* loaded_key = "loaded";
inline constexpr const char* skipped_key = "skipped";
inline constexpr const char* warning_key = "warning";
inline constexpr const char* context_key = "context";  // "NAME=VALUE"
inline constexpr const char* number_key = "number";    // If the program chose it.
inline constexpr const char* warm_up_key = "warm_up";  // Likewise.
/// A forked case has given up, since it needs more loaded that is slow to load. It is run again
/// from a program that has this among its hooks.
inline constexpr const char* load_more_key = "load_more";
inline constexpr const char* bytes_key = "bytes";
inline constexpr const char* items_key = "items";
/// In a listing: "case NAME", and after it the records that describe that case.
inline constexpr const char* case_key = "case";
inline constexpr const char* parameter_key = "parameter";  // "NAME=VALUE"
inline constexpr const char* tag_key = "tag";
inline constexpr const char* case_skip_key = "case_skip";
inline constexpr const char* case_failure_key = "case_failure";
inline constexpr const char* load_key = "load";  // Cases with the same number are loaded together.
inline constexpr const char* compiler_key = "compiler";

inline constexpr const char* stage_start_up = "start-up";
inline constexpr const char* stage_setup = "setup";
inline constexpr const char* stage_statement = "statement";
inline constexpr const char* stage_teardown = "teardown";
inline constexpr const char* stage_done = "done";

/// Labels of Callgrind's dumps. A region is all that follows a `warm_up_label` up to its own label.
inline constexpr const char* warm_up_label = "tallygrind warm-up";
inline constexpr const char* baseline_label = "tallygrind baseline";
inline constexpr const char* statement_label = "tallygrind statement";

}  // namespace tallygrind::protocol
