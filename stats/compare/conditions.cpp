#include "stats/compare/conditions.hpp"

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {

namespace {

std::string clock_of(const Measurement& time) {
  return time.is_gpu_time() ? "GPU events" : "wall clock";
}

}  // namespace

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

std::vector<Comparison::Condition> differing_conditions(const Benchmark& before,
                                                        const Benchmark& after) {
  std::vector<Comparison::Condition> conditions;
  std::vector<std::string> keys{"compiler", "flags", "libc", "valgrind", "python", "counted"};
  // A native run sees features that Valgrind hides, so like is compared only with like.
  if (before.counts.has_value() == after.counts.has_value()) keys.emplace_back("cpu_features");
  if (before.time && after.time) {
    append(keys, {"cpu", "gpu", "gpu_driver", "gpu_clocks", "gpu_timing"});
    if (clock_of(*before.time) != clock_of(*after.time)) {
      conditions.push_back({"clock", clock_of(*before.time), clock_of(*after.time)});
    }
  }
  for (const std::string& key : keys) {
    if (!before.info.context.contains(key) || !after.info.context.contains(key)) continue;
    Comparison::Condition condition{key, before.info.context.at(key), after.info.context.at(key)};
    if (condition.before == condition.after) continue;
    if (key == "flags") {
      condition = {key, portable_flags(condition.before), portable_flags(condition.after)};
    }
    if (condition.before != condition.after) conditions.push_back(condition);
  }
  if (before.info.threads != after.info.threads) {
    conditions.push_back(
        {"threads", std::to_string(before.info.threads), std::to_string(after.info.threads)});
  }
  return conditions;
}

std::string obstacle_to_timing(const Benchmark& before, const Benchmark& after) {
  const std::map<std::string, std::string_view> obstacles{{"clock", "with different clocks"},
                                                          {"gpu", "on different cards"},
                                                          {"gpu_timing", "in different modes"}};
  for (const Comparison::Condition& condition : differing_conditions(before, after)) {
    if (obstacles.contains(condition.key)) {
      return fmt::format("the sides were timed {} ({} against {})", obstacles.at(condition.key),
                         condition.before, condition.after);
    }
  }
  return {};
}

}  // namespace tallygrind::detail
