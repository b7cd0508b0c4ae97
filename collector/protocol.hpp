#pragma once

#include <cstdint>

/// What the collector and the runtime in the measured child agree on.
///
/// The child finds its job folder in `job_variable`. It reads the plan and its environment there,
/// and appends a line to the status file as it reaches each stage, so that the collector can say
/// where a dead child was. Files rather than open descriptors, which measured code may close.
namespace tallygrind::protocol {

inline constexpr std::uint64_t version = 1;

inline constexpr const char* job_variable = "TALLYGRIND_JOB";
inline constexpr const char* plan_file = "plan";
inline constexpr const char* environment_file = "environment";  // "K=V", each ending in NUL.
inline constexpr const char* status_file = "status";

enum class Mode : std::uint8_t { count, time };

struct Plan {
  std::uint64_t protocol_version = version;
  std::uint64_t number = 0;
  std::uint64_t warm_up = 0;
  /// For `Mode::time`, a socket. The collector sends a block size and gets its nanoseconds back,
  /// both as `std::uint64_t`. Size 0 ends a loop: first the empty one, then the statement's.
  std::int32_t channel = -1;
  Mode mode = Mode::count;
};

/// Status lines are "key value".
inline constexpr const char* stage_key = "stage";
inline constexpr const char* error_key = "error";
inline constexpr const char* unpinned_key = "unpinned";
inline constexpr const char* libc_key = "libc";
inline constexpr const char* features_key = "cpu_features";
inline constexpr const char* busy_threads_key = "busy_threads";

inline constexpr const char* stage_start_up = "start-up";
inline constexpr const char* stage_setup = "setup";
inline constexpr const char* stage_statement = "statement";
inline constexpr const char* stage_done = "done";

/// Labels of Callgrind's dumps. A region is all that follows a `warm_up_label` up to its own label.
inline constexpr const char* warm_up_label = "tallygrind warm-up";
inline constexpr const char* baseline_label = "tallygrind baseline";
inline constexpr const char* statement_label = "tallygrind statement";

}  // namespace tallygrind::protocol
