// Callgrind knows nothing of fork and exec. A forked child starts with all that its parent had not
// yet dumped, and an exec forgets it. So it is told to dump around the functions that do either.
// But with threads kept apart, such a dump holds the calling thread alone. So each thread also
// dumps as it starts and ends. The triggers then show whether any cost is unaccounted for.

#include "collector/callgrind/processes.hpp"

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "collector/callgrind/images.hpp"
#include "collector/callgrind/reading.hpp"
#include "collector/callgrind/regions.hpp"
#include "collector/engine/repeat.hpp"
#include "collector/processors/processor.hpp"
#include "collector/system/interrupt.hpp"
#include "stats/result/load.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

// Of two options for a name that begins as another does, Callgrind keeps only the last. So
// __spawnix, fexecve and execveat are spelt with a wildcard.
constexpr std::array forks{"fork", "_Fork", "vfork", "syscall.rawVforkSyscall*"};
/// A thread may seem to be within `clone` all its life. Callgrind then takes posix_spawn's call of
/// it for recursion, and does not dump there.
constexpr std::array clones{"clone", "?_spawnix"};
constexpr std::array execs{"execve", "?execve", "?xecveat"};
/// The first and the last function that glibc calls in a thread.
constexpr std::string_view thread_start = "--dump-before=__ctype_init";
std::string_view thread_end() {
  // Callgrind misses the return of a function that has branched.
  return Processor::native().takes_branches_for_calls ? "--dump-before=__libc_thread_freeres"
                                                      : "--dump-after=__libc_thread_freeres";
}

bool is_before(const Dump& dump, const auto& functions) {
  std::string_view name = dump.trigger;
  return consume(name, "--dump-before=") &&
         std::ranges::any_of(functions,
                             [&](const char* function) { return glob_match(function, name); });
}

bool ran(const Profile& profile, std::string_view start) {
  return std::ranges::any_of(profile.functions, [&](const Profile::Function& function) {
    return function.name.starts_with(start) && function.calls != 0;
  });
}

class Ledger {
 public:
  Ledger(const Ended& ended, const Remains& remains)
      : ended_(ended),
        remains_(remains),
        how_(ended.job.recording.following.value_or(Following())) {}

  std::vector<Repeat> read() && {
    for (const Image& image : find_images(remains_.folder)) add(image);
    std::vector<RegionName> names(book_.names().begin(), book_.names().end());
    if (!sums_[std::nullopt].parts.empty()) names.emplace_back();
    if (names.empty() && how_.regions) {
      throw Error(
          "no instruction ran between TALLYGRIND_START() and TALLYGRIND_STOP(). To count the whole "
          "command, turn regions off.",
          {"regions false"});
    }
    if (names.empty()) {
      throw Error("Callgrind wrote no profile. Check that the temporary folder has room.");
    }
    note_last_gaps();
    std::vector<Repeat> repeats;
    repeats.reserve(names.size());
    for (const RegionName& name : names) {
      repeats.push_back(conclude(sums_[name], book_[name]));
      repeats.back().name = name;
    }
    return repeats;
  }

 private:
  /// The thread that forked, and the others whose costs a child may have inherited.
  struct Origin {
    int thread = 1;
    std::set<int> others{};
    RegionName region{};
  };
  using ByThread = std::map<int, std::vector<Dump>>;

  /// What one benchmark is made of.
  struct Sum {
    std::vector<ProfileFile> parts;
    std::vector<CallgrindStats::Part> totals;
    std::vector<fs::path> dumps;
  };

  Repeat conclude(Sum& sum, const RegionBook::Region& region) const {
    if (region.failure || sum.parts.empty()) {
      return {.failure = region.failure.value_or(
                  "its process was killed or replaced before the region ended.")};
    }
    Repeat repeat =
        as_repeat(ended_, {sum_profiles(std::move(sum.parts)), raw_profile(ended_.job, sum.dumps)});
    CallgrindStats& stats = repeat.stats;
    stats.number = std::max<std::int64_t>(region.entries, 1);
    stats.parts = std::move(sum.totals);
    stats.complete = gaps_.empty();
    for (const std::string& gap : gaps_) {
      stats.info.warn(WarningCode::incomplete, "Left out of the count: " + gap);
    }
    if (ran(stats.profile, "pthread_create")) note_stack_limit(stats.info);
    return repeat;
  }

  void add(const Image& image) {
    numbers_.emplace(image.process, numbers_.size() + 1);
    if (is_lost(image)) ++lost_;
    const std::optional<Origin> origin = origin_of(image);
    const std::vector<RegionName> regions =
        how_.regions ? book_.follow(image, origin.value_or(Origin()).region)
                     : std::vector<RegionName>(image.dumps.size());
    note_forks(image, regions, origin.value_or(Origin()));
    std::map<fs::path, RegionName> region_of;
    for (std::size_t i = 0; i < regions.size(); ++i) {
      region_of[image.dumps[i].second.path] = regions[i];
    }
    const ByThread own = own_dumps(image, origin);
    bool started_threads = false;
    for (const auto& [thread, dumps] : own) {
      std::map<RegionName, std::vector<fs::path>> by_region;
      for (const Dump& dump : dumps) by_region[region_of[dump.path]].push_back(dump.path);
      for (const auto& [region, paths] : by_region) {
        const Profile* const added = add_part(sums_[region], image, thread, paths);
        started_threads = started_threads || (added != nullptr && ran(*added, "pthread_create"));
      }
    }
    // As with another C library, where threads do not dump as they start.
    const bool has_unseen_threads = how_.parts_threads && started_threads && own.size() == 1;
    if (image.is_forked && has_unseen_threads && image.has_final_dump &&
        !origin.value_or(Origin()).others.empty()) {
      lose_threads();
    }
    if (image.is_replaced) check_exec(image, own, has_unseen_threads);
  }

  static bool is_lost(const Image& image) { return !image.has_final_dump && !image.is_replaced; }

  /// Gives null if the dumps hold nothing.
  const Profile* add_part(Sum& sum, const Image& image, int thread,
                          const std::vector<fs::path>& dumps) {
    sum.dumps.insert(sum.dumps.end(), dumps.begin(), dumps.end());
    std::optional<ProfileFile> part = read(dumps, is_lost(image));
    if (!part || part->profile.total()[0] == 0) return nullptr;
    sum.totals.push_back({numbers_.at(image.process), thread,
                          without_padding(as_given(ended_.job, part->command)),
                          part->profile.total()[0]});
    last_counted_program_ = image.program;
    return &sum.parts.emplace_back(std::move(*part)).profile;
  }

  /// A child's first dump starts where its parent's last one ended.
  std::optional<Origin> origin_of(const Image& image) {
    if (!image.is_forked || image.dumps.empty()) return Origin();
    const Dump& first = image.dumps[0].second;
    if (const auto found = origins_.find({image.program, first.from}); found != origins_.end()) {
      return found->second;
    }
    // Outside a region nothing dumps before a fork, and there is nothing to inherit.
    if (how_.regions) {
      const std::optional<ProfileFile> start = read({first.path}, true);
      if (!start || !ran(start->profile, "syscall")) return Origin();
    }
    add_once(
        gaps_,
        "the first work of a process that was forked without the C library's fork(), vfork() or "
        "clone(), as by a raw system call. It cannot be told from its parent's.");
    return std::nullopt;
  }

  void note_forks(const Image& image, const std::vector<RegionName>& regions, Origin state) {
    constexpr std::int64_t most_blocks_in_clone = 200;
    for (std::size_t i = 0; i < image.dumps.size(); ++i) {
      const auto& [thread, dump] = image.dumps[i];
      // If it made a thread, others may have run and forked before it returned.
      const bool returns_at_once = i + 1 == image.dumps.size() ||
                                   image.dumps[i + 1].second.to - dump.to < most_blocks_in_clone;
      state.others.insert(std::exchange(state.thread, thread));
      state.others.erase(thread);
      state.region = regions[i];
      if (!is_before(dump, forks) && !(is_before(dump, clones) && returns_at_once)) continue;
      Origin& known = origins_.try_emplace({image.program, dump.to}, state).first->second;
      if (std::exchange(known, state).region != state.region) {
        add_once(gaps_,
                 "the work of a process that may have been forked within either of two regions.");
      }
    }
  }

  /// Without those that hold a parent's costs.
  static ByThread own_dumps(const Image& image, const std::optional<Origin>& origin) {
    ByThread own;
    std::set<int> clean;
    for (const auto& [thread, dump] : image.dumps) {
      const bool starts = dump.trigger == thread_start;
      const bool is_own =
          !image.is_forked || clean.contains(thread) ||
          (origin && (thread == origin->thread || (starts && !origin->others.contains(thread))));
      if (is_own) own[thread].push_back(dump);
      if (starts || !origin) clean.insert(thread);
      if (starts) own.try_emplace(thread);
    }
    return own;
  }

  /// A process that was killed may have been cut off within a dump.
  std::optional<ProfileFile> read(const std::vector<fs::path>& paths, bool may_be_cut) const {
    try {
      return read_dumps(remains_, paths, how_.regions ? Entries::one_in_each_dump : Entries::one);
    } catch (const UnreadableDump& error) {
      if (may_be_cut) return std::nullopt;
      throw Error(
          fmt::format("Callgrind could not write all of its profile. Check that the temporary "
                      "folder (TMPDIR) has room.\n{}",
                      error.what()));
    }
  }

  void check_exec(const Image& image, const ByThread& own, bool has_unseen_threads) {
    const bool has_dumped = !image.dumps.empty() && is_before(image.dumps.back().second, execs);
    if (how_.regions) {
      if (has_dumped) exec_in_region_ = image.program;
      return;
    }
    if (!has_dumped) {
      add_once(gaps_,
               "the last work of a program that started another without the C library's exec "
               "functions, as by a raw system call.");
      return;
    }
    const auto is_cut_off = [&](const ByThread::value_type& thread) {
      return thread.first != image.dumps.back().first &&
             (thread.second.empty() || thread.second.back().trigger != thread_end());
    };
    if (has_unseen_threads || std::ranges::any_of(own, is_cut_off)) lose_threads();
  }

  void lose_threads() {
    add_once(gaps_,
             "work of threads that were running when their process forked or started another "
             "program. With --merge-threads it is counted.");
  }

  void note_last_gaps() {
    if (const std::size_t lost = std::max(lost_, ended_.outcome.left_running); lost != 0) {
      gaps_.push_back(
          fmt::format("the last work of {} that had not ended with the command, or got SIGKILL. "
                      "Make the command wait for its children.",
                      count_of(static_cast<std::int64_t>(lost), "process", "processes")));
    }
    if (book_.has_spare_stop()) {
      gaps_.emplace_back(
          "what ran before a TALLYGRIND_STOP() that found no region open. Regions do not nest, "
          "those "
          "of two threads must not overlap, and each needs one stop.");
    }
    if (exec_in_region_ >= last_counted_program_) {
      gaps_.emplace_back(
          "the programs that were started within a region. Give them markers of their own, or pass "
          "--whole.");
    }
  }

  const Ended& ended_;
  const Remains& remains_;
  Following how_;
  /// By program, and the count of basic blocks at the dump before the fork.
  std::map<std::pair<int, std::int64_t>, Origin> origins_;
  std::map<int, int> numbers_;
  RegionBook book_;
  std::map<RegionName, Sum> sums_;
  std::vector<std::string> gaps_;
  std::size_t lost_ = 0;
  int exec_in_region_ = -1;
  int last_counted_program_ = 0;
};

}  // namespace

std::vector<std::string> following_arguments(Following how) {
  std::vector<std::string> arguments;
  const auto dump_around = [&](const auto& functions) {
    // The dump after one shows that the dump before it does not stand for a later, raw call.
    for (const char* function : functions) {
      for (const char* when : {"before", "after"}) {
        arguments.push_back(fmt::format("--dump-{}={}", when, function));
      }
    }
  };
  dump_around(forks);
  dump_around(clones);
  dump_around(execs);
  if (how.parts_threads) {
    arguments.insert(arguments.end(), {"--separate-threads=yes", std::string(thread_start),
                                       std::string(thread_end())});
  }
  if (how.regions) {
    arguments.emplace_back("--instr-atstart=no");
  } else if (!Processor::native().takes_branches_for_calls) {  // Or counting might never resume.
    // The first parses /proc/self/maps, which has the paths of the program and of Valgrind in it.
    // Every Rust program calls it as it starts. The second, which every C++ program calls, costs
    // more for each feature of the processor.
    arguments.insert(arguments.end(),
                     {"--toggle-collect=pthread_getattr_np*",
                      "--toggle-collect=__cpu_indicator_init*", "--collect-atstart=yes"});
  }
  return arguments;
}

std::vector<Repeat> read_processes(const Ended& ended, const Remains& remains) {
  return Ledger(ended, remains).read();
}

}  // namespace tallygrind::detail
