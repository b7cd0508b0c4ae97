#pragma once

#include <memory>
#include <optional>
#include <tallygrind/event.hpp>
#include <tallygrind/function_counts.hpp>
#include <tallygrind/info.hpp>
#include <tallygrind/profile.hpp>

namespace tallygrind {

/// Which counts to take from a `CallgrindStats`.
struct CountView {
  bool inclusive = false;
  /// Leaves out the rows of noisy symbols.
  bool denoise = false;
  /// Such as "D1mr". Empty means the first, which for Callgrind is instructions.
  std::string event{};
};

struct AllocatorUse {
  double allocations_per_iteration = 0;
  /// Of `per_iteration`, the part spent within `malloc`, `free`, `new`, `delete` and their kin.
  double share = 0;
};

/// What a count covers. Figures of different scopes say nothing about each other.
enum class Scope : char { loop, regions, whole_command, foreign_profile, device_code };

/// The counted cost of `number` iterations of a statement.
struct CallgrindStats {
  /// A function whose self cost was not the same in every repeat.
  struct Variation {
    std::string name{};
    std::string object{};
    Cost lowest = 0;
    Cost highest = 0;
    bool operator==(const Variation&) const = default;
  };

  /// One thread of one process of a whole command.
  struct Part {
    /// Both count from 1, in the order of starting. A thread's number is reused once it has ended.
    int process = 1;
    int thread = 1;
    std::string command{};
    Cost total = 0;
    bool operator==(const Part&) const = default;
  };

  /// Calls of one routine that asked for about the same.
  struct Requests {
    /// What such a call is worth apart from its bytes, in bytes. An allocator's have several.
    Cost weight = 0;
    /// Their numbers of bytes are within a quarter of each other.
    Cost size_class = 0;
    Cost calls = 0;
    /// Moved, cleared, scanned or compared by all of them.
    Cost bytes = 0;
    /// The instructions of all of them, with all that they called.
    Cost cost = 0;
    bool operator==(const Requests&) const = default;
  };

  /// An entry to the system's allocator, or one of the C library's string and memory routines. Its
  /// cost follows from addresses and the heap's past, as well as from what it is asked.
  struct Routine {
    std::string name{};
    std::string object{};
    /// The same for the same code with the same settings.
    std::string build{};
    std::vector<Requests> groups{};
    /// A hash of the addresses in all its calls. An allocator has none, since more decides its
    /// cost.
    std::optional<std::uint32_t> placement{};
    bool operator==(const Routine&) const = default;
  };

  /// What the counted code took in that differs from run to run.
  struct Chance {
    bool reads_clock = false;
    bool draws_randomness = false;

    explicit operator bool() const { return reads_clock || draws_randomness; }
    bool operator==(const Chance&) const = default;
  };

  /// Counts from another run of the same code. They explain ours, and are never gated.
  struct SecondPass {
    std::shared_ptr<const CallgrindStats> counts{};
    bool operator==(const SecondPass& other) const;
  };

  Info info{};
  std::int64_t number = 1;
  /// Of several repeats, the median one.
  Profile profile{};
  /// The same loop around no statement. Empty where there is no loop, as in a raw profile.
  Profile baseline_profile{};
  /// Globs for noisy symbols, beyond the built-in ones.
  std::vector<std::string> noise{};
  /// The total of each repeat.
  std::vector<Cost> repeats{};
  std::vector<Variation> varying{};
  std::vector<Part> parts{};
  Scope scope = Scope::foreign_profile;
  /// False if some of the work could not be counted. A warning says which.
  bool complete = true;
  /// Descriptions of events that are not Callgrind's own.
  std::vector<Event> own_events{};
  /// For Python: the same work by Python function, with the C functions below those.
  SecondPass python_frames{};
  /// What the statement asked of them, less the baseline. Only the engine tally records it.
  std::optional<std::vector<Routine>> routines{};
  Chance chance{};

  /// What verdicts and a plain limit go by: instructions, or without those the first event.
  const std::string& main_event() const;
  /// Empty means the first.
  Event describe(std::string_view event = {}) const;

  /// Each of these throws `Error` for an event that was not recorded.
  Cost total(std::string_view event = {}) const;
  Cost denoised(std::string_view event = {}) const;
  Cost baseline(std::string_view event = {}) const;
  Cost denoised_baseline(std::string_view event = {}) const;
  /// (denoised - denoised baseline) / number.
  double per_iteration(std::string_view event = {}) const;

  /// Whether all repeats agreed, function by function, outside the noisy symbols.
  bool stable() const;
  /// Nothing if the profile lacks the costs of calls.
  std::optional<AllocatorUse> allocator() const;

  /// Counts over all iterations, the loop included.
  FunctionCounts stats(const CountView& view = {}) const;
  /// What denoising removes.
  FunctionCounts noisy_symbols() const;
  /// This less `other`, both standardised. They must have the same `number`.
  FunctionCounts delta(const CallgrindStats& other, const CountView& view = {}) const;
  /// With the names that the same code has in any build: no clone, recursion or version suffixes,
  /// and one row per object for code without symbols.
  CallgrindStats as_standardized() const;

  bool operator==(const CallgrindStats&) const = default;
};

std::string to_string(const CallgrindStats& stats);
template <>
inline constexpr bool detail::is_printable<CallgrindStats> = true;

}  // namespace tallygrind
