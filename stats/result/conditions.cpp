#include "stats/result/conditions.hpp"

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

/// Search paths go, and other paths keep their file name.
std::string portable_flags(const std::string& flags) {
  static constexpr std::array<std::string_view, 7> searches{
      "-I", "-L", "-isystem", "-iquote", "-Wl,-rpath", "-ffile-prefix-map", "-fdebug-prefix-map"};
  std::vector<std::string> words;
  try {
    words = split_words(flags);
  } catch (const UsageError&) {
    return flags;  // Not written by us.
  }
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::size_t slash = word.find('/');
    if (std::ranges::count(searches, word) != 0) {
      ++i;
    } else if (std::ranges::any_of(
                   searches, [&](std::string_view search) { return word.starts_with(search); })) {
      continue;
    } else if (slash == std::string::npos) {
      kept.push_back(word);
    } else {
      kept.push_back(word.substr(0, word.find_last_of("=,@", slash) + 1).append(file_name(word)));
    }
  }
  return quote_words(kept);
}

enum class Affects : char { all, counts, unequal_counts, times, like_figures };

struct Kind {
  std::string_view key;
  std::string_view label;
  Affects affects = Affects::all;
  bool prevents_merging = false;
  /// How times that differ in it were taken, if that makes them useless together.
  std::string_view obstacle{};
};

constexpr std::array<Kind, 28> kinds{
    {{"architecture", "architecture", Affects::all, true},
     {"compiler", "compiler", Affects::all, true},
     {"flags", "flags", Affects::all, true},
     {"libc", "libc", Affects::all, true},
     {"valgrind", "valgrind", Affects::all, true},
     {"python", "python", Affects::all, true},
     {"gc", "the garbage collector", Affects::all, true},
     {"counted", "what was counted", Affects::all, true},
     {"threads", "threads", Affects::all, true},
     {"benchmark_library", "the benchmark library"},
     {"env", "environment variables"},
     {"arguments", "the program's arguments"},
     {"cpus", "the number of CPUs"},
     // A native run sees features that Valgrind hides.
     {"cpu_features", "CPU features", Affects::like_figures, true},
     {"cpu_extras", "optional instructions of the CPU", Affects::unequal_counts},
     {method_key, "the revision of the counting method", Affects::counts},
     {"cycle_model", "the revision of the model of cycles", Affects::counts},
     {"warm_up", "warm-up iterations", Affects::counts},
     {"stack_limit", "the stack limit (ulimit -s)", Affects::unequal_counts},
     {"folder_length", "the length of the current folder's path", Affects::unequal_counts},
     {"unpinned", "what could not be pinned", Affects::counts},
     {"clock", "clock", Affects::times, true, "with different clocks"},
     {"gpu", "GPU", Affects::times, true, "on different cards"},
     {"gpu_timing", "GPU timing", Affects::times, true, "in different modes"},
     {"cpu", "CPU", Affects::times, true, "on different CPUs"},
     {"gpu_driver", "GPU driver", Affects::times, true},
     {"gpu_clocks", "GPU clocks", Affects::times, true},
     {"aslr", "address randomisation", Affects::times}}};

Kind kind_of(const Comparison::Condition& condition) {
  const auto* const found = std::ranges::find(kinds, condition.key, &Kind::key);
  return found != kinds.end() ? *found : Kind{condition.key, condition.key};
}

bool applies(const Kind& kind, const Benchmark& before, const Benchmark& after) {
  if (kind.affects == Affects::counts) return before.counts && after.counts;
  if (kind.affects == Affects::unequal_counts) {
    return before.counts && after.counts && before.counts->denoised() != after.counts->denoised();
  }
  if (kind.affects == Affects::times) return before.time && after.time;
  return kind.affects == Affects::all || before.counts.has_value() == after.counts.has_value();
}

/// With the conditions that other fields hold.
Context all_conditions(const Benchmark& side) {
  Context all = side.info.context;
  // The first release did not record it, and reported features on x86-64 alone.
  if (all.contains("cpu_features")) all.emplace("architecture", "x86-64");
  all["threads"] = std::to_string(side.info.threads);
  if (side.time) all["clock"] = side.time->is_gpu_time() ? "GPU events" : "wall clock";
  return all;
}

/// Results without an engine are of the releases that watched the allocator from a preloaded
/// library, which some allocations got past.
bool may_differ_by_watcher(const Benchmark& before, const Benchmark& after) {
  if (before.info.context.contains("engine") == after.info.context.contains("engine")) return false;
  const auto differs = [&](std::string_view name) {
    const std::string event(name);
    return before.counts->profile.find_event(event) && after.counts->profile.find_event(event) &&
           before.counts->per_iteration(event) != after.counts->per_iteration(event);
  };
  return before.counts && after.counts &&
         std::ranges::any_of(std::array{allocations_event, allocated_bytes_event, peak_bytes_event},
                             differs);
}

void make_paths_portable(Context& context) {
  for (const char* key : {"flags", "env", "arguments"}) {
    if (context.contains(key)) context[key] = portable_flags(context[key]);
  }
}

}  // namespace

Context portable_context(Context context, bool has_time) {
  for (const char* key : {"cpus", "unpinned", "commit", "gpu_measured_clock",
                          "gpu_throttled_samples", listed_name_key}) {
    context.erase(key);
  }
  if (!has_time) {
    for (const char* key : {"cpu", "aslr", "gpu_median_mhz"}) context.erase(key);
  }
  make_paths_portable(context);
  return context;
}

std::vector<Comparison::Condition> differing_conditions(const Benchmark& before,
                                                        const Benchmark& after) {
  std::array sides{all_conditions(before), all_conditions(after)};
  if (sides[0] != sides[1]) std::ranges::for_each(sides, make_paths_portable);
  std::vector<Comparison::Condition> conditions;
  for (const Kind& kind : kinds) {
    const std::string key(kind.key);
    if (sides[0].contains(key) && sides[1].contains(key) && sides[0][key] != sides[1][key] &&
        applies(kind, before, after)) {
      conditions.push_back({key, sides[0][key], sides[1][key]});
    }
  }
  if (may_differ_by_watcher(before, after)) {
    const auto watcher = [](const Context& side) {
      return side.contains("engine") ? "the engine" : "a preloaded library";
    };
    conditions.push_back({"what watched the allocator", watcher(sides[0]), watcher(sides[1])});
  }
  if (sides[0]["compiler"] != sides[1]["compiler"]) return conditions;
  for (const CodeFile& old_file : before.info.code_files) {
    for (const CodeFile& file : after.info.code_files) {
      if (file.compiler != old_file.compiler && !file.compiler.empty() &&
          !old_file.compiler.empty() &&
          standard_object(file.name) == standard_object(old_file.name)) {
        conditions.push_back({"the compiler of " + file.name, old_file.compiler, file.compiler});
      }
    }
  }
  return conditions;
}

std::string obstacle_to_comparing(const Benchmark& before, const Benchmark& after) {
  Context old_side = all_conditions(before);
  Context new_side = all_conditions(after);
  const std::string& from = old_side["architecture"];
  const std::string& to = new_side["architecture"];
  if (from.empty() || to.empty() || from == to) return {};
  return fmt::format("the old side was measured on {}, and the new one on {}", from, to);
}

bool prevents_merging(const Comparison::Condition& condition) {
  return kind_of(condition).prevents_merging;
}

std::string_view label_of(const Comparison::Condition& condition) {
  return kind_of(condition).label;
}

std::string obstacle_to_timing(const Benchmark& before, const Benchmark& after) {
  for (const Comparison::Condition& condition : differing_conditions(before, after)) {
    const std::string_view obstacle = kind_of(condition).obstacle;
    // Events time the card, whichever CPU feeds it.
    if (obstacle.empty() || (condition.key == "cpu" && after.time->is_gpu_time())) continue;
    return fmt::format("the sides were timed {} ({} against {})", obstacle, condition.before,
                       condition.after);
  }
  constexpr double widest_ratio_of_clocks = 1.05;
  const auto clock_of = [](const Benchmark& side) {
    return parse_number(all_conditions(side)["gpu_median_mhz"]);
  };
  const std::optional<double> from = clock_of(before);
  const std::optional<double> to = clock_of(after);
  if (!from || !to || std::max(*from, *to) <= widest_ratio_of_clocks * std::min(*from, *to)) {
    return {};
  }
  return fmt::format(
      "the GPU ran at {} MHz for the old side and at {} MHz for the new one; lock its clock, as "
      "with nvidia-smi -lgc",
      *from, *to);
}

}  // namespace tallygrind::detail
