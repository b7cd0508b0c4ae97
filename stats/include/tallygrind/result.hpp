#pragma once

#include <filesystem>
#include <optional>
#include <tallygrind/callgrind_stats.hpp>
#include <tallygrind/measurement.hpp>

namespace tallygrind {

enum class Status : char { ok, failed, skipped };

/// One measured workload of any kind: its counts, its time or both, or why it has neither.
struct Benchmark {
  Info info{};
  Status status = Status::ok;
  std::string reason{};
  std::optional<CallgrindStats> counts{};
  std::optional<Measurement> time{};

  /// Takes the figures, and moves their `info` into ours.
  Benchmark& add(CallgrindStats stats);
  /// Timing already here is kept; the new processes go beside it.
  Benchmark& add(Measurement measurement);
  bool operator==(const Benchmark&) const = default;
};

/// One of `count` shares of a suite, numbered from 1.
struct Shard {
  int index = 1;
  int count = 1;
  /// Stands for the cases that were shared out.
  std::string selection{};
  bool operator==(const Shard&) const = default;
};

struct Result {
  std::vector<Benchmark> benchmarks{};
  std::optional<Shard> shard{};
  /// Those that belong to no one benchmark.
  std::vector<std::string> warnings{};
  WarningCodes warning_codes{};

  void warn(WarningCode code, const std::string& text);
  bool operator==(const Result&) const = default;
};

/// Reads a saved result, a callgrind.out or cachegrind.out file, or `callgrind_annotate` text.
Result load(const std::filesystem::path& path);

/// Joins results. Runs of one benchmark become its repeats and timing processes; throws `Error` if
/// they are not of the same code under the same conditions, or if shards are missing or doubled.
Result merge(std::vector<Result> results);

/// Writes JSON. A file already there survives any failure.
void save(const Result& result, const std::filesystem::path& path);

}  // namespace tallygrind
