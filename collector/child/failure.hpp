#pragma once

#include <tallygrind/error.hpp>

#include "collector/child/job.hpp"
#include "collector/child/status.hpp"
#include "collector/system/log_text.hpp"

namespace tallygrind::detail {

/// A case chose not to run. The message is its reason.
class Skipped : public Error {
 public:
  using Error::Error;
};

/// What an engine knows of how a process went. A native run has none of it.
struct Diagnosis {
  /// A limit of the engine's own that the process ran into, with the remedy.
  std::optional<Error> limit{};
  /// Where it crashed, a frame on each line.
  std::string stack{};
  /// Says which system calls the engine refused.
  std::string refused_calls{};
};

/// Throws unless the child did all its work: `Skipped`, or an `Error` that says why not and what to
/// do about it.
void require_finished(const Job& job, const Outcome& outcome, const ChildStatus& status,
                      const Diagnosis& diagnosis = {});

/// That error alone. `subject` is what failed, such as "the statement".
Error explain_failure(std::string_view subject, const Outcome& outcome,
                      const Diagnosis& diagnosis = {});

/// What was running when the child last reported, such as "the setup".
std::string_view subject_of(const Job& job, const ChildStatus& status);

/// Such as "exited with status 2".
std::string how_it_ended(const Outcome& outcome);

}  // namespace tallygrind::detail
