#pragma once

#include "collector/child/failure.hpp"

/// What Valgrind cannot do, so that it is not blamed on the measured code.
namespace tallygrind::detail {

inline constexpr int most_threads = 1024;
/// The caller's stack limit, within bounds.
std::size_t main_stack_bytes();

/// Throws before it is started: under Valgrind some sanitizers hang, or take all the memory.
void require_no_sanitizer(const std::filesystem::path& program);

/// What Valgrind's `log` says of a process. `subject` is what was running, such as "the statement".
/// Calls that its loaded parent was refused count as its own.
Diagnosis diagnose(std::string_view subject, const Outcome& outcome, std::string_view log,
                   const std::string& parent_log = "");

}  // namespace tallygrind::detail
