#pragma once

#include <tallygrind/options.hpp>
#include <tallygrind/result.hpp>

#include "tools/cli/command.hpp"

/// Options that several measuring commands share.
namespace tallygrind::cli {

enum class Mode : char { count, time, both };

/// For the commands that repeat their work in a loop, and so can time it too.
struct LoopOptions {
  Mode mode = Mode::count;
  std::optional<double> min_run_time{};
  std::optional<std::int64_t> samples{};

  BlockedOptions blocked(int repeats) const;
};

Option mode_option(Mode& mode);
Option warm_up_option(CallgrindOptions& options);
Option collector_option(Conditions& conditions);
OptionGroup timing_options(LoopOptions& options, GpuOptions& gpu);
/// Without -n and --warm-up, which not everything has.
OptionGroup counting_options(CallgrindOptions& options);
OptionGroup condition_options(Conditions& options, CallgrindOptions& counting);

/// Throws `UsageError` unless `text` is NAME=VALUE.
std::pair<std::string, std::string> name_and_value(const std::string& text);

/// Throws if a benchmark has failed. `kind` is what to call one, such as "case".
void require_no_failure(const Result& result, std::string_view kind);

}  // namespace tallygrind::cli
