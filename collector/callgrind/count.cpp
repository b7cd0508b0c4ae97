#include "collector/callgrind/count.hpp"

#include <algorithm>

#include "stats/io/files.hpp"

namespace tallygrind::detail {
namespace {

/// Valgrind opens a log for each process that forks off, whether or not that then runs a program.
std::size_t count_children(const Scratch& scratch) {
  const auto logs =
      std::ranges::count_if(std::filesystem::directory_iterator(scratch.path()),
                            [](const auto& entry) { return entry.path().stem() == "log"; });
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(logs - 1, 0));
}

}  // namespace

Order order_for(const CallgrindOptions& options) {
  return {options.number, options.warm_up.value_or(std::min<std::int64_t>(options.number, 10))};
}

protocol::Plan counting_plan(const CallgrindOptions& options) {
  return {.simulates = options.cache_sim || options.branch_sim};
}

std::vector<std::string> counting_words(const Valgrind& valgrind, const CallgrindOptions& options,
                                        const Job& job) {
  std::vector<std::string> words = valgrind.callgrind_words(options, job.scratch());
  words.emplace_back("--instr-atstart=no");
  return words;
}

Repeat count_once(const Launch& launch, const Valgrind& valgrind, const CallgrindOptions& options,
                  const Order& order) {
  const Job job(launch, counting_plan(options), order);
  Process child(job.command(counting_words(valgrind, options, job)));
  const Outcome outcome = child.wait();
  return read_regions(
      launch, valgrind, options, order,
      {job.scratch(), child.id(), outcome, job.status(), count_children(job.scratch())});
}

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
    repeats.push_back(count_once(launch, valgrind, options, order_for(options)));
  }
  return conclude(std::move(repeats), options);
}

}  // namespace tallygrind::detail
