#include "collector/callgrind/count.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>

#include "collector/callgrind/regions.hpp"
#include "collector/child/failure.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Valgrind opens a log for each process that forks off, whether or not that then runs a program.
std::size_t count_children(const Scratch& scratch) {
  const auto logs =
      std::ranges::count_if(std::filesystem::directory_iterator(scratch.path()),
                            [](const auto& entry) { return entry.path().stem() == "log"; });
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(logs - 1, 0));
}

Repeat count_once(const Launch& launch, const Valgrind& valgrind, const CallgrindOptions& options) {
  const std::int64_t warm_up = options.warm_up.value_or(std::min<std::int64_t>(options.number, 10));
  const Job job(launch, {.number = static_cast<std::uint64_t>(options.number),
                         .warm_up = static_cast<std::uint64_t>(warm_up)});
  std::vector<std::string> words = valgrind.callgrind_words(options, job.scratch());
  words.emplace_back("--instr-atstart=no");
  Process child(job.command(std::move(words)));
  const Outcome outcome = child.wait();
  const ChildStatus status = job.status();
  if (!outcome.succeeded() || !status.done()) {
    const std::string log = valgrind_log(job.scratch(), child.id());
    if (log.empty() && !outcome.timed_out && status.last(protocol::stage_key).empty()) {
      throw Error(fmt::format("{} did not start Callgrind; check it with `tallygrind doctor`. {}",
                              valgrind.path().string(),
                              without_padding(std::string(trim(outcome.log)))));
    }
    throw Error(explain_failure(launch, outcome, status, log));
  }
  Repeat repeat = read_regions(valgrind, options, job.scratch(), child.id(), status);
  warn_of_children(repeat.stats, count_children(job.scratch()));
  return repeat;
}

}  // namespace

void check_can_count(const Launch& launch, const CallgrindOptions& options) {
  require_range("the number of iterations", static_cast<double>(options.number), 1, 1e15);
  require_range("the number of warm-up iterations",
                static_cast<double>(options.warm_up.value_or(0)), 0, 1e15);
  require_range("the number of repeats", options.repeats, 1, 10'000);
  const Valgrind valgrind(launch.valgrind);
  if (options.reader == Reader::annotate) valgrind.annotate_script();
  if (!options.keep_profile.empty()) require_writable(options.keep_profile);
}

CallgrindStats count(const Launch& launch, const CallgrindOptions& options) {
  const Valgrind valgrind(launch.valgrind);
  std::vector<Repeat> repeats;
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    launch.report_progress("counting under Callgrind", repeat, options.repeats);
    repeats.push_back(count_once(launch, valgrind, options));
  }
  return conclude(std::move(repeats), options);
}

}  // namespace tallygrind::detail
