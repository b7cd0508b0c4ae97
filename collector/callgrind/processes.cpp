// Callgrind knows nothing of fork and exec. A forked child starts with all that its parent had not
// yet dumped, and an exec forgets it. So it is told to dump around the functions that do either.
// But with threads kept apart, such a dump holds the calling thread alone. So each thread also
// dumps as it starts and ends. The triggers then show whether any cost is unaccounted for.

#include "collector/callgrind/processes.hpp"

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>
#include <utility>

#include "collector/callgrind/images.hpp"
#include "collector/callgrind/reading.hpp"
#include "collector/processors/processor.hpp"
#include "collector/system/interrupt.hpp"
#include "collector/valgrind/ledger.hpp"
#include "stats/result/load.hpp"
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

class CallgrindLedger final : public Ledger {
 public:
  CallgrindLedger(const Ended& ended_job, const Remains& remains)
      : Ledger(ended_job), remains_(remains) {}

  std::vector<Repeat> read() && {
    for (const Image& image : find_images(remains_.folder)) add(image);
    return conclude();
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
    std::vector<fs::path> dumps;
  };

  Recorded sum_of(const RegionName& region) override {
    Sum& sum = sums_.at(region);
    return {sum_profiles(std::move(sum.parts)), raw_profile(ended.job, sum.dumps)};
  }

  std::vector<RegionName> regions_of(const Image& image, const RegionName& inherited) {
    if (!how.regions) return std::vector<RegionName>(image.dumps.size());
    std::vector<RegionBook::Mark> marks;
    for (const auto& [thread, dump] : image.dumps) {
      std::string_view label = dump.trigger;
      // Callgrind takes each dump for one basic block.
      marks.push_back({consume(label, "Client Request: ") ? region_named_by(label) : RegionName(),
                       dump.trigger == "Client Request", dump.to - dump.from > 1});
    }
    return book.follow(marks, inherited, image.has_final_dump);
  }

  void add(const Image& image) {
    note_process({image.program, image.process}, is_lost(image));
    const std::optional<Origin> origin = origin_of(image);
    const std::vector<RegionName> regions = regions_of(image, origin.value_or(Origin()).region);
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
        const Profile* const added = add_part(region, image, thread, paths);
        started_threads =
            started_threads || (added != nullptr && was_called(*added, "pthread_create"));
      }
    }
    // As with another C library, where threads do not dump as they start.
    const bool has_unseen_threads = how.parts_threads && started_threads && own.size() == 1;
    if (image.is_forked && has_unseen_threads && image.has_final_dump &&
        !origin.value_or(Origin()).others.empty()) {
      lose_threads();
    }
    if (image.is_replaced) check_exec(image, own, has_unseen_threads);
  }

  static bool is_lost(const Image& image) { return !image.has_final_dump && !image.is_replaced; }

  /// Gives null if the dumps hold nothing.
  const Profile* add_part(const RegionName& region, const Image& image, int thread,
                          const std::vector<fs::path>& dumps) {
    Sum& sum = sums_[region];
    sum.dumps.insert(sum.dumps.end(), dumps.begin(), dumps.end());
    std::optional<ProfileFile> part = read(dumps, is_lost(image));
    if (!part || part->profile.total()[0] == 0) return nullptr;
    note_part(region, {image.program, image.process}, thread, part->command,
              part->profile.total()[0]);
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
    if (how.regions) {
      const std::optional<ProfileFile> start = read({first.path}, true);
      if (!start || !was_called(start->profile, "syscall")) return Origin();
    }
    note_gap(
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
        note_gap("the work of a process that may have been forked within either of two regions.");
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
      return read_dumps(remains_, paths);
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
    if (how.regions) {
      if (has_dumped) note_exec_in_region({image.program, image.process});
      return;
    }
    if (!has_dumped) {
      note_gap(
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
    note_gap(
        "work of threads that were running when their process forked or started another "
        "program. With --merge-threads it is counted.");
  }

  const Remains& remains_;
  /// By program, and the count of basic blocks at the dump before the fork.
  std::map<std::pair<int, std::int64_t>, Origin> origins_;
  std::map<RegionName, Sum> sums_;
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
  } else {
    for (const std::string& glob : left_out_of_commands()) {
      arguments.push_back("--toggle-collect=" + glob);
    }
    arguments.emplace_back("--collect-atstart=yes");
  }
  return arguments;
}

std::vector<Repeat> read_processes(const Ended& ended, const Remains& remains) {
  return CallgrindLedger(ended, remains).read();
}

}  // namespace tallygrind::detail
