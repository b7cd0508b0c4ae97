#include "stats/result/shards.hpp"

#include <algorithm>
#include <set>
#include <tallygrind/error.hpp>

#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

void require_each_once(const std::vector<Result>& sorted) {
  const int count = sorted.front().shard->count;
  int expected = 1;
  for (const Result& result : sorted) {
    const Shard& shard = *result.shard;
    if (shard.count != count) {
      throw Error(
          fmt::format("shards of {} and shards of {} cannot be merged.", count, shard.count));
    }
    if (shard.index < expected) {
      throw Error(fmt::format(
          "shard {}/{} is there twice. To join repeated runs, merge the shards of each first.",
          shard.index, count));
    }
    if (shard.index > expected) break;
    ++expected;
  }
  if (expected > count) return;
  throw Error(
      fmt::format("shard {}/{} is missing: {} of {} shards of the same cases were given. Check "
                  "that every job finished, with the same suite and filters.",
                  expected, count, sorted.size(), count));
}

void warn_of_toolchains(Result& whole, const std::vector<Result>& shards) {
  const auto measured = [](const Result& shard) {
    return std::ranges::find(shard.benchmarks, Status::ok, &Benchmark::status);
  };
  const auto first = std::ranges::find_if(
      shards, [&](const Result& shard) { return measured(shard) != shard.benchmarks.end(); });
  for (auto other = first; other != shards.end(); ++other) {
    if (measured(*other) == other->benchmarks.end()) continue;
    for (const Comparison::Condition& condition :
         differing_conditions(*measured(*first), *measured(*other))) {
      // Those two follow the case, not the machine.
      if (condition.key == "threads" || condition.key == "unpinned") continue;
      whole.warn(
          WarningCode::runs_differ,
          fmt::format("Shards {} and {} differ in {}: \"{}\" against \"{}\". Their figures may not "
                      "be comparable.",
                      first->shard->index, other->shard->index, label_of(condition),
                      condition.before, condition.after));
    }
  }
}

void warn_of_builds(Result& whole, const std::vector<Result>& shards) {
  // Two programs of one name may be in one run, so a build counts only against other shards'.
  std::map<std::string, std::map<int, std::set<std::string>>> builds;
  for (const Result& shard : shards) {
    for (const Benchmark& benchmark : shard.benchmarks) {
      for (const CodeFile& file : benchmark.info.code_files) {
        builds[file.name][shard.shard->index].insert(file.build_id);
      }
    }
  }
  for (const auto& [name, by_shard] : builds) {
    const auto& [first, first_builds] = *by_shard.begin();
    for (const auto& [other, other_builds] : by_shard) {
      if (std::ranges::find_first_of(first_builds, other_builds) != first_builds.end()) continue;
      whole.warn(
          WarningCode::runs_differ,
          fmt::format("Shards {} and {} are of different builds of {}.", first, other, name));
    }
  }
}

Result joined(std::vector<Result> shards) {
  std::ranges::sort(shards, {},
                    [](const Result& result) { return result.shard ? result.shard->index : 0; });
  require_each_once(shards);
  Result whole;
  for (Result& shard : shards) {
    for (const std::string& warning : shard.warnings) {
      whole.warn(shard.warning_codes[warning], warning);
    }
  }
  warn_of_toolchains(whole, shards);
  warn_of_builds(whole, shards);
  // Cases were dealt out in turn.
  for (std::size_t turn = 0, taken = 1; taken != 0; ++turn) {
    taken = 0;
    for (Result& shard : shards) {
      if (turn >= shard.benchmarks.size()) continue;
      whole.benchmarks.push_back(std::move(shard.benchmarks[turn]));
      ++taken;
    }
  }
  return whole;
}

}  // namespace

void join_shards(std::vector<Result>& results) {
  std::map<std::string, std::vector<Result>> by_selection;
  std::vector<Result> wholes;
  for (Result& result : results) {
    (result.shard ? by_selection[result.shard->selection] : wholes).push_back(std::move(result));
  }
  for (auto& [selection, shards] : by_selection) wholes.push_back(joined(std::move(shards)));
  results = std::move(wholes);
}

}  // namespace tallygrind::detail
