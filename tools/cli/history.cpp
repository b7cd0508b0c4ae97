#include "tools/cli/history.hpp"

#include "stats/text/numbers.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

OptionGroup HistoryCommand::history_options(Use use) {
  return {"History",
          {use == Use::writing
               ? Option{"--push", "", "Fetch the branch first, and push it after", setting(pushes_)}
               : Option{"--fetch", "", "Fetch the branch first", setting(fetches_)},
           {"--branch", "NAME", "Default: tallygrind-history", into(name_)},
           {"--remote", "NAME", "Default: origin", into(remote_)}}};
}

void HistoryCommand::open() {
  branch_.emplace(repository_.emplace(), name_, remote_);
  if (fetches_ || pushes_) branch().fetch();
}

std::size_t HistoryCommand::record(const Result& result, const std::string& commit) const {
  if (const auto& shard = result.shard) {
    throw Error(
        fmt::format("this result is only shard {}/{}, and a history cannot tell whether the others "
                    "will come. Join them with `tallygrind merge`, and record that.",
                    shard->index, shard->count));
  }
  for (const Benchmark& benchmark : result.benchmarks) {
    if (benchmark.status == Status::skipped || (benchmark.counts && benchmark.counts->complete)) {
      continue;
    }
    print_message("warning", fmt::format("{} is not recorded, since it has no whole count. {}",
                                         benchmark.info.name, benchmark.reason));
  }
  detail::HistoryFiles files;
  detail::HistoryEntry entry = detail::entry_of(result, commit, files);
  const std::size_t count = entry.figures.size();
  if (count == 0) return 0;
  branch().add(std::move(entry), std::move(files));
  print_message(
      "recorded",
      fmt::format("{} of {}", detail::count_of(static_cast<std::int64_t>(count), "benchmark"),
                  repository().describe(commit)));
  return count;
}

void HistoryCommand::push_if_asked() const {
  if (pushes_) branch().push();
}

detail::History HistoryCommand::read(const std::string& range,
                                     const std::map<std::string, std::string>& renamed) const {
  detail::History history = branch().read(repository().line_of(range), renamed);
  for (const std::string& warning : history.warnings) print_message("warning", warning);
  if (repository().is_cut_short(range)) {
    print_message("warning",
                  "This is a shallow clone, so earlier commits are left out. `git fetch "
                  "--unshallow` gets them.");
  }
  if (!history.commits.empty()) return history;
  throw Error(
      fmt::format("the branch {} has no figures for the commits of {}. Record some with "
                  "`tallygrind history fill`, or pass --fetch if {} has them.",
                  name_, range, remote_));
}

}  // namespace tallygrind::cli
