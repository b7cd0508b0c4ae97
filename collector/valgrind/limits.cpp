#include "collector/valgrind/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "collector/processors/processor.hpp"
#include "collector/system/elf.hpp"
#include "collector/system/machine.hpp"
#include "collector/system/system_calls.hpp"
#include "collector/valgrind/stack_lines.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr const char* no_sanitizers =
    "code built with a sanitizer cannot run under Valgrind. Build it without -fsanitize.";

std::string own_abort(std::string_view log) {
  for (const char* sign : {"Assertion '", "the 'impossible' happened", "Valgrind: FATAL",
                           "Valgrind's memory management: out of memory"}) {
    const std::size_t at = log.find(sign);
    if (at == std::string_view::npos) continue;
    const std::string_view report = log.substr(log.rfind('\n', at) + 1);
    return fmt::format(
        "Valgrind itself failed, which is no fault of the measured code. {}A newer Valgrind may "
        "help; "
        "wall time needs none.{}",
        contains(report, "_signal)")
            ? "It lost track of a signal handler, as it does on a signal stack; "
              "for Go, pass the variable GODEBUG=asyncpreemptoff=1. "
            : "",
        last_lines("It says:", report.substr(0, report.find("\n\n"))));
  }
  return {};
}

std::string problem_in(std::string_view subject, const Outcome& outcome, std::string_view log) {
  if (contains(log, "Max number of threads is too low")) {
    return fmt::format(
        "{} has more threads at once than Valgrind's limit of {}. Start fewer, or measure wall "
        "time.",
        subject, most_threads);
  }
  if (contains(log, "corrupted debuginfo file")) {
    return "this Valgrind cannot read the debug information of a file that tallygrind could not "
           "prepare for it, such as a plug-in or a program that another starts. Rebuild that with "
           "-gdwarf-4, or use Valgrind 3.20 or later.";
  }
  if (contains(log, "tally cannot write")) {
    return "the engine could not write all of its profile. Check that the temporary folder "
           "(TMPDIR) has room, and that the code keeps its user and its root folder.";
  }
  if (contains(outcome.log, "valgrind: wrong ELF executable")) {
    return fmt::format("{} starts a 32-bit program, which only --engine callgrind can count.",
                       subject);
  }
  if (std::string abort = own_abort(log); !abort.empty()) return abort;
  // Libraries try instructions, and catch the signal.
  if (const std::string unknown = Processor::native().unknown_instruction(log);
      !unknown.empty() && contains(log, "signal 4 (SIGILL)")) {
    return fmt::format("{} uses {}, or measure wall time with --mode time.", subject, unknown);
  }
  if (contains(log, "Stack overflow in thread #1:")) {
    return fmt::format(
        "{} ran out of stack, of which it has {} MiB under Valgrind. Unless its recursion is "
        "endless, raise `ulimit -s`.",
        subject, main_stack_bytes() >> 20U);
  }
  const auto complains = [&](const char* name) { return contains(outcome.log, name); };
  const bool has_sanitizer =
      std::ranges::any_of(std::array{"ASan runtime", "ASan cannot", "ThreadSanitizer",
                                     "MemorySanitizer", "LeakSanitizer"},
                          complains);
  return has_sanitizer && !outcome.succeeded() && !log.empty() ? no_sanitizers : "";
}

/// The frames that Valgrind prints for a fatal signal, down to the measuring loop.
std::string crash_stack(std::string_view log) {
  const std::size_t report = log.find("Process terminating");
  if (report == std::string_view::npos) return {};
  std::string frames;
  const std::string named = with_source_lines(log.substr(report));
  for (const std::string_view line : split_lines(named)) {
    if (!contains(line, " at 0x") && !contains(line, " by 0x")) continue;
    const std::string_view frame = line.substr(line.find(": ") + 2);
    if (frame.starts_with("tallygrind::runtime::") || frame.starts_with("tallygrind::catch2::")) {
      break;
    }
    frames += replace_all(frame, "tallygrind_statement ", "") + "\n";
  }
  return frames;
}

std::string refused_system_calls(std::string_view log) {
  std::vector<std::string> calls;
  for (const std::string_view line : split_lines(log)) {
    if (contains(line, "WARNING: unhandled ") && contains(line, " syscall: ")) {
      add_once(calls,
               describe_system_call(parse_integer(rest_of_line(line, " syscall: ")).value_or(-1)));
    }
  }
  if (calls.empty()) return {};
  return fmt::format(
      "Valgrind does not know system call {}, and answered ENOSYS. So the code may have taken a "
      "path that it does not take natively. A newer Valgrind may know it.",
      join(calls, ", "));
}

}  // namespace

std::size_t main_stack_bytes() {
  return std::clamp<std::size_t>(stack_limit().value_or(256U << 20U), 16U << 20U, 1U << 30U);
}

void require_no_sanitizer(const std::filesystem::path& program) {
  if (ElfFile(program).has_symbol(
          {"__asan_init", "__tsan_init", "__msan_init", "__hwasan_init", "__lsan_init"})) {
    throw Error(no_sanitizers);
  }
}

Diagnosis diagnose(std::string_view subject, const Outcome& outcome, std::string_view log,
                   const std::string& parent_log) {
  const std::string problem = problem_in(subject, outcome, log);
  return {problem.empty() ? std::nullopt : std::optional(Error(problem)), crash_stack(log),
          refused_system_calls(parent_log + std::string(log))};
}

}  // namespace tallygrind::detail
