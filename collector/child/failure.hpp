#pragma once

#include <tallygrind/error.hpp>

#include "collector/child/job.hpp"
#include "collector/child/status.hpp"

namespace tallygrind::detail {

/// A case chose not to run. The message is its reason.
class Skipped : public Error {
 public:
  using Error::Error;
};

/// Throws unless the child did all its work: `Skipped`, or an `Error` that says why not and what to
/// do about it. `valgrind_log` is empty for a native run.
void require_finished(const Job& job, const Outcome& outcome, const ChildStatus& status,
                      std::string_view valgrind_log);

/// That error alone. `subject` is what failed, such as "the statement".
Error explain_failure(std::string_view subject, const Outcome& outcome,
                      std::string_view valgrind_log);

/// Such as "exited with status 2".
std::string how_it_ended(const Outcome& outcome);

/// What follows the last `marker` in its line.
std::string_view rest_of_line(std::string_view text, std::string_view marker);
/// `heading` and the end of `text`, on new lines; empty if there is no text.
std::string last_lines(std::string_view heading, std::string_view text, std::size_t most = 12);

}  // namespace tallygrind::detail
