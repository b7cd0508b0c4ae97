#include "collector/child/failure.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "collector/system/scratch.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string uncaught_exception(std::string_view subject, std::string_view log) {
  std::string what(rest_of_line(log, "terminate called after throwing an instance of"));
  if (!what.empty() && contains(log, "what():")) {
    what += fmt::format(": {}", rest_of_line(log, "what():"));
  }
  if (what.empty()) what = rest_of_line(log, "uncaught exception of type");  // libc++
  if (what.empty()) return {};
  return fmt::format(
      "{} threw an exception of type {}\nFix its cause, or catch it within the code being "
      "measured.",
      subject, printable(what));
}

std::string signal_name(int signal) {
  static const std::map<int, std::string_view> names{
      {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGILL, "SIGILL"},  {SIGFPE, "SIGFPE"},
      {SIGBUS, "SIGBUS"},   {SIGKILL, "SIGKILL"}, {SIGTRAP, "SIGTRAP"}};
  return fmt::format(
      "{} ({})",
      names.contains(signal) ? std::string(names.at(signal)) : fmt::format("signal {}", signal),
      ::strsignal(signal));
}

std::string crash(std::string_view subject, int signal) {
  std::string_view remedy = subject == "the statement"
                                ? "Fix the fault; note that it runs many times after one setup."
                                : "Fix the fault.";
  if (signal == SIGKILL) remedy = "The machine may have run out of memory; try fewer iterations.";
  if (signal == SIGILL) {
    remedy =
        "It reached a trap, or an instruction that this CPU lacks, such as AVX-512; check -march.";
  }
  return fmt::format("{} crashed with {}. {}", subject, signal_name(signal), remedy);
}

Error cause(std::string_view subject, const Outcome& outcome, const Diagnosis& diagnosis) {
  if (outcome.timed_out) {
    return {fmt::format("timed out: {} was still running after {} s. Look for an endless loop, run "
                        "fewer iterations, or raise the timeout.",
                        subject, amount(outcome.timeout_s)),
            {"number", "timeout"}};
  }
  if (diagnosis.limit) return *diagnosis.limit;
  if (const auto missing = rest_of_line(outcome.log, "error while loading shared libraries:");
      !missing.empty()) {
    return Error(
        fmt::format("a shared library did not load: {}. Add its folder to LD_LIBRARY_PATH.",
                    without_padding(std::string(missing))));
  }
  if (outcome.signal != 0) return Error(crash(subject, outcome.signal));
  return Error(fmt::format(
      "{} ended the process with exit status {} before the measurement was complete. If it did "
      "not fail, make it return instead of calling exit() or exec().",
      subject, outcome.exit_status));
}

}  // namespace

std::string_view subject_of(const Job& job, const ChildStatus& status) {
  if (job.recording.following) return "the command";
  const std::string stage = status.last(protocol::stage_key);
  if (stage == protocol::stage_statement) return "the statement";
  if (stage == protocol::stage_setup) return "the setup";
  if (stage == protocol::stage_teardown) return "the code after the loop";
  return "the program's start-up (libraries and global setup)";
}

std::string how_it_ended(const Outcome& outcome) {
  return outcome.signal != 0 ? "crashed with " + signal_name(outcome.signal)
                             : fmt::format("exited with status {}", outcome.exit_status);
}

Error explain_failure(std::string_view subject, const Outcome& outcome,
                      const Diagnosis& diagnosis) {
  if (outcome.signal == SIGABRT) {
    if (std::string thrown = uncaught_exception(subject, outcome.log); !thrown.empty()) {
      return Error(thrown + last_lines("Also:", diagnosis.refused_calls));
    }
  }
  const Error error = cause(subject, outcome, diagnosis);
  return {error.what() + last_lines("By then:", outcome.whereabouts, 80) +
              last_lines("It was in:", diagnosis.stack) +
              last_lines("Also:", diagnosis.refused_calls) +
              last_lines("Its last output:", outcome.log),
          error.options()};
}

void require_finished(const Job& job, const Outcome& outcome, const ChildStatus& status,
                      const Diagnosis& diagnosis) {
  if (job.check_status) job.check_status(status);
  if (const std::string reason = status.last(protocol::skipped_key); !reason.empty()) {
    throw Skipped(reason);
  }
  if (const std::string error = status.last(protocol::error_key); !error.empty()) {
    throw Error(without_padding(error), job.options_at_fault);
  }
  if (!outcome.succeeded() || !status.done()) {
    throw explain_failure(subject_of(job, status), outcome, diagnosis);
  }
}

}  // namespace tallygrind::detail
