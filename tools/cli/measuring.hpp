#pragma once

#include <tallygrind/result.hpp>
#include <tallygrind/timer.hpp>

#include "tools/cli/command.hpp"
#include "tools/cli/output.hpp"

/// Options that several measuring commands share.
namespace tallygrind::cli {

/// Without -n and --warm-up, which not everything has.
OptionGroup counting_options(CallgrindOptions& options);
/// Without those for a GPU.
OptionGroup condition_options(Conditions& options);
OptionGroup gpu_options(GpuOptions& options);

/// Throws if a benchmark has failed. `kind` is what to call one, such as "case".
void require_no_failure(const Result& result, std::string_view kind);

/// What `count` and `time` have in common: a snippet in, one benchmark out.
class SnippetCommand : public Subcommand {
 public:
  std::vector<OptionGroup> options() final;
  Exit run(const std::vector<std::string>& operands) final;

 private:
  virtual OptionGroup own_options() = 0;
  virtual Benchmark measure(const Timer& timer) = 0;
  virtual std::filesystem::path kept_profile() const { return {}; }

  OptionGroup snippet_options();

  TimerOptions timer_;
  Conditions conditions_;
  Output output_;
};

}  // namespace tallygrind::cli
