#pragma once

#include <array>
#include <cstdint>

#include "collector/cycles/events.hpp"

/// What the tool and its reader agree on.
///
/// Each program in each process appends to a file of its own, tally.PID. That is a run of records:
/// a `Head`, the structure that it names, and then some bytes. An `Image` comes first. Each `Dump`
/// closes the records of all that was counted since the one before.
namespace tallygrind::tally {

/// Raise it with any change to this file.
inline constexpr std::uint64_t records_version = 4;

inline constexpr const char* folder_option = "--tally-folder=";
/// Counts from the first instruction on, and not from the first request to start.
inline constexpr const char* from_start_option = "--tally-from-start";
/// Dumps before a fork, before an exec and at the end, so that all work is recorded once.
inline constexpr const char* follow_option = "--tally-follow";
inline constexpr const char* memory_option = "--tally-memory";
inline constexpr const char* cycles_option = "--tally-cycles";
/// Only for the bench, which measures what recording them costs.
inline constexpr const char* no_requests_option = "--tally-no-requests";
/// A glob for functions that are not counted, with all that they call.
inline constexpr const char* leave_out_option = "--tally-leave-out=";
/// A glob for functions whose use of a clock or of randomness is known not to matter.
inline constexpr const char* steady_option = "--tally-steady=";
/// A glob for functions that are booked to whoever called them, once `split_request` is made.
inline constexpr const char* glue_option = "--tally-glue=";
/// It gives the address of an interpreter's evaluator, whose second argument is a frame, and the
/// offset at which a frame holds its position in the code. Where a function whose name has
/// `trampoline_prefix` calls the evaluator, that glue is split by position too, and its name ends
/// in `position_mark` and the position.
inline constexpr unsigned split_request = ('T' << 24U) | ('Y' << 16U);
inline constexpr const char* trampoline_prefix = "tallygrind_frame_";
inline constexpr const char* position_mark = "'@";

/// Each line of the log, or of the answer to this command of vgdb, that has the word goes on with
/// the address at which a file is loaded, in hexadecimal, and its path.
inline constexpr const char* loaded_word = "tally_loaded";

enum Event : std::uint8_t { instructions, system_calls, allocations, bytes, rise_of_peak, events };
using Figures = std::array<std::uint64_t, events>;

enum class Kind : std::uint8_t {
  image,
  label,
  object,
  function,
  run,
  call,
  simulated,
  requests,
  unfollowed,
  dump
};

struct Head {
  Kind kind;
  std::uint32_t bytes;
};

/// Its bytes are Valgrind's version, a space, and the command.
struct Image {
  static constexpr Kind kind = Kind::image;
  std::uint64_t version;
  /// 0 unless it was forked. Then it is higher than its parent's and its elder siblings'.
  std::uint64_t fork_order;
};

/// Of a forked process: the label of the last dump that its ancestors asked for, if that had one.
struct Label {
  static constexpr Kind kind = Kind::label;
  std::uint64_t unused;
};

/// Its bytes are the path. Ids begin at 1; the object 0 is unknown, and its addresses are absolute.
struct Object {
  static constexpr Kind kind = Kind::object;
  std::uint64_t id;
};

/// As one thread ran it. Its bytes are the name.
struct Function {
  static constexpr Kind kind = Kind::function;
  std::uint64_t id;
  std::uint64_t thread;
  std::uint64_t object;
  std::uint64_t address;
};

/// Instructions that follow each other, and each ran so often. Its bytes are their lengths.
struct Run {
  static constexpr Kind kind = Kind::run;
  std::uint64_t function;
  std::uint64_t address;
  std::uint64_t count;
};

/// The calls of one function at one address.
struct Call {
  static constexpr Kind kind = Kind::call;
  std::uint64_t caller;
  /// 0 for a call of the system.
  std::uint64_t callee;
  std::uint64_t address;
  std::uint64_t count;
  /// Without whatever came back into the caller, so that nothing is in it twice.
  Figures inclusive;
  /// What the caller itself is charged there, such as the linker's stub or an allocation.
  Figures own;
};

/// What the model of cycles has charged an instruction, or the calls that it makes of one function.
struct Simulated {
  static constexpr Kind kind = Kind::simulated;
  std::uint64_t function;
  /// 0 for the instruction itself.
  std::uint64_t callee;
  std::uint64_t address;
  cycles::Figures figures;
};

/// Calls of one of the C library's routines that asked for about the same, not counting those that
/// another of them made. Its bytes are the routine's name. `CallgrindStats::Requests` has more.
struct Requests {
  static constexpr Kind kind = Kind::requests;
  std::uint64_t object;
  std::uint64_t weight;
  std::uint64_t size_class;
  std::uint64_t calls;
  std::uint64_t bytes;
  std::uint64_t cost;
  /// A sum of hashes of their addresses; 0 for an allocator.
  std::uint64_t placement;
};

/// An allocator that the tool cannot follow was called. Its bytes are the function's name.
struct Unfollowed {
  static constexpr Kind kind = Kind::unfollowed;
  std::uint64_t unused;
};

/// Its bytes are the label.
struct Dump {
  static constexpr Kind kind = Kind::dump;
  enum class Cause : std::uint8_t { request, labelled_request, fork, exec, end };
  Cause cause;
  /// Whether counting was on at any time since the dump before.
  std::uint32_t was_on;
  /// How often the counted code has read a clock, and drawn real randomness.
  std::uint64_t clock_reads;
  std::uint64_t random_draws;
};

}  // namespace tallygrind::tally
