#pragma once

#include <tallygrind/error.hpp>

#include "collector/system/process.hpp"

/// What Valgrind cannot do, so that it is not blamed on the measured code.
namespace tallygrind::detail {

inline constexpr int most_threads = 1024;
/// The caller's stack limit, within bounds.
std::size_t main_stack_bytes();

/// Throws before it is started: under Valgrind some sanitizers hang, or take all the memory.
void require_no_sanitizer(const std::filesystem::path& program);

/// The limit of Valgrind's that ended a process, if one did, with the remedy. `subject` is what
/// was running, such as "the statement".
std::optional<Error> valgrind_failure(std::string_view subject, const Outcome& outcome,
                                      std::string_view valgrind_log);

/// Says which system calls Valgrind refused; empty if none.
std::string refused_system_calls(std::string_view valgrind_log);

}  // namespace tallygrind::detail
