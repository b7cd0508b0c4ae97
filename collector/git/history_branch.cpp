#include "collector/git/history_branch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "stats/compare/renames.hpp"
#include "stats/result/names.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Each failure means that another job has succeeded, so this many can record at once.
constexpr int most_attempts = 50;

void pause_before_retry(int attempt) {
  std::this_thread::sleep_for(std::chrono::milliseconds((::getpid() * (attempt + 1)) % 97));
}

std::string as_data(std::string_view bytes) {
  return fmt::format("data {}\n{}\n", bytes.size(), bytes);
}

}  // namespace

HistoryBranch::HistoryBranch(const Repository& repository, std::string name, std::string remote)
    : repository_(repository), name_(std::move(name)), remote_(std::move(remote)) {
  if (remote_.starts_with('-') ||
      !run(repository_.git({"check-ref-format", remote_ref()})).succeeded()) {
    throw UsageError(
        fmt::format("\"{}\" of \"{}\" is not a valid branch of a remote.", name_, remote_));
  }
}

std::vector<std::string> HistoryBranch::tips() const {
  std::vector<std::string> found;
  for (const std::string& ref : {local_ref(), remote_ref()}) {
    const std::string tip = repository_.try_asking({"rev-parse", "--verify", "--quiet", ref});
    if (!tip.empty()) add_once(found, tip);
  }
  if (found.size() < 2) return found;
  if (repository_.is_ancestor(found[0], found[1])) return {found[1]};
  return repository_.is_ancestor(found[1], found[0]) ? std::vector{found[0]} : found;
}

std::vector<HistoryBranch::EntryFile> HistoryBranch::list(const std::string& folder) const {
  std::map<std::string, std::string> objects;
  for (const std::string& tip : tips()) {
    const std::string listing =
        repository_.ask({"ls-tree", "-r", "--full-tree", tip, folder + "/"});
    for (const std::string_view line : split(listing, "\n")) {
      objects.emplace(line.substr(line.find('\t') + 1), split(line, " \t").at(2));
    }
  }
  std::vector<EntryFile> files;
  files.reserve(objects.size());
  for (const auto& [path, object] : objects) files.push_back({path, object});
  return files;
}

bool HistoryBranch::holds_history_alone(const std::string& commit) const {
  const std::string paths =
      repository_.ask({"ls-tree", "-r", "--full-tree", "--name-only", commit});
  return !paths.empty() && std::ranges::all_of(split(paths, "\n"), is_history_path);
}

void HistoryBranch::require_history() const {
  for (const std::string& ref : {local_ref(), remote_ref()}) {
    const std::string tip = repository_.try_asking({"rev-parse", "--verify", "--quiet", ref});
    if (tip.empty() || holds_history_alone(tip)) continue;
    // One that began as a history may have been given a README. One may also be made empty first.
    const std::string roots = repository_.ask({"rev-list", "--max-parents=0", tip});
    const auto is_ours = [&](std::string_view root) {
      return holds_history_alone(std::string(root));
    };
    if (std::ranges::all_of(split(roots, "\n"), is_ours) ||
        (repository_.ask({"ls-tree", "--full-tree", tip}).empty() &&
         repository_.try_asking({"merge-base", tip, "HEAD"}).empty())) {
      continue;
    }
    throw Error(fmt::format("the branch {}{} is not a history, so nothing is written to it. Name "
                            "a branch that is for the figures alone, or that does not exist yet.",
                            name_, ref == local_ref() ? "" : " of " + remote_),
                {"branch"});
  }
}

HistoryBranch::Entries HistoryBranch::entries(const std::vector<History::Commit>& commits,
                                              std::vector<std::string>& warnings) const {
  std::set<std::string> wanted;
  for (const History::Commit& commit : commits) wanted.insert(commit.id);
  std::vector<EntryFile> files = list(entries_folder);
  std::erase_if(
      files, [&](const EntryFile& file) { return !wanted.contains(commit_of_entry(file.path)); });
  std::vector<std::string> objects;
  objects.reserve(files.size());
  for (const EntryFile& file : files) objects.push_back(file.object);
  std::vector<std::string> texts = repository_.contents(objects);
  Entries found;
  for (std::size_t i = 0; i < files.size(); ++i) {
    try {
      HistoryEntry entry = parse_entry(files[i].path, std::exchange(texts.at(i), {}));
      found[commit_of_entry(files[i].path)].push_back(std::move(entry));
    } catch (const Error& error) {
      warnings.push_back(
          fmt::format("The entry {}:{} is skipped, since {}.", name_, files[i].path, error.what()));
    }
  }
  return found;
}

History HistoryBranch::read(const std::vector<History::Commit>& commits,
                            const std::map<std::string, std::string>& renamed) const {
  History history;
  Entries found = entries(commits, history.warnings);
  // A glob stands for what it named when the figures begin.
  history.renamed = renamed;
  for (const History::Commit& commit : commits) {
    for (const HistoryEntry& entry : found[commit.id]) {
      if (!history.commits.empty()) break;
      history.renamed =
          spelt_out(history.renamed, names_in(entry.figures, &HistoryEntry::Figure::name));
    }
    history.append(commit, std::move(found[commit.id]));
  }
  return history;
}

History::ReadProfiles HistoryBranch::profiles() const {
  return [this, known = tips()](const std::vector<std::string>& hashes) {
    std::vector<std::string> texts(hashes.size());
    for (const std::string& tip : known) {
      std::vector<std::string> objects;
      objects.reserve(hashes.size());
      for (const std::string& hash : hashes) objects.push_back(tip + ":" + profile_path(hash));
      std::vector<std::string> found = repository_.contents(objects);
      for (std::size_t i = 0; i < texts.size(); ++i) {
        if (texts[i].empty()) texts[i] = std::move(found.at(i));
      }
    }
    return texts;
  };
}

void HistoryBranch::add(HistoryEntry entry, HistoryFiles files) const {
  using namespace std::chrono;
  entry.recorded_ms = duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
  add_entry_file(entry, files);
  std::string changes;
  for (const auto& [path, object] :
       list(fmt::format("{}/{}", entries_folder, entry.commit.substr(0, 2)))) {
    if (commit_of_entry(path) != entry.commit) continue;
    const std::string text = repository_.contents({object}).at(0);
    bool is_dropped = true;
    try {
      is_dropped = entry.supersedes(parse_entry(path, text));
    } catch (const Error& error) {
      is_dropped = dynamic_cast<const NewerEntry*>(&error) == nullptr;
    }
    if (is_dropped) changes += fmt::format("D {}\n", path);
  }
  for (const auto& [path, bytes] : files) {
    changes += fmt::format("M 100644 inline {}\n{}", path, as_data(bytes));
  }
  commit("Record " + entry.commit, changes);
}

std::string HistoryBranch::changes_from(const std::string& other, const std::string& ours) const {
  std::string base = repository_.try_asking({"merge-base", ours, other});
  if (base.empty()) base = repository_.ask({"hash-object", "-t", "tree", "/dev/null"});
  const std::string listing = repository_.ask({"diff-tree", "-r", "--no-renames", base, other});
  std::string changes;
  for (const std::string_view line : split(listing, "\n")) {
    const std::vector<std::string_view> fields = split(line, " \t");
    const std::string_view path = line.substr(line.find('\t') + 1);
    changes += fields.at(4) == "D" ? fmt::format("D {}\n", path)
                                   : fmt::format("M {} {} {}\n", fields[1], fields[3], path);
  }
  return changes;
}

void HistoryBranch::commit(const std::string& message, const std::string& changes) const {
  if (contains(repository_.ask({"worktree", "list", "--porcelain"}) + "\n",
               fmt::format("\nbranch {}\n", local_ref()))) {
    throw Error(
        fmt::format("the branch {} is checked out, and must not change under its working "
                    "tree. Check out another one.",
                    name_));
  }
  for (int attempt = 0;; ++attempt) {
    const std::vector<std::string> parents = tips();
    std::string script =
        fmt::format("commit {}\ncommitter tallygrind <> now\n{}", local_ref(), as_data(message));
    if (!parents.empty()) script += fmt::format("from {}\n", parents[0]);
    if (parents.size() > 1) {
      script += fmt::format("merge {}\n{}", parents[1], changes_from(parents[1], parents[0]));
    }
    // It refuses to move the branch to a commit that lacks what another job has just added.
    const Outcome outcome =
        Repository::feed(repository_.git({"fast-import", "--quiet", "--done", "--date-format=now"}),
                         script + changes + "done\n");
    if (outcome.succeeded()) return;
    constexpr int only_the_branch_failed = 1;
    if (outcome.exit_status != only_the_branch_failed || attempt == most_attempts) {
      throw Error(fmt::format("git cannot write to the branch {}: {}", name_, trim(outcome.log)));
    }
    pause_before_retry(attempt);
  }
}

void HistoryBranch::fetch() const {
  if (repository_.ask({"ls-remote", remote_, local_ref()}).empty()) return;
  repository_.ask({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
                   "--no-write-fetch-head", remote_, "+" + local_ref() + ":" + remote_ref()});
}

void HistoryBranch::push() const {
  const auto remote_tip = [&] {
    fetch();
    require_history();
    return repository_.try_asking({"rev-parse", "--verify", "--quiet", remote_ref()});
  };
  std::string theirs = remote_tip();
  for (int attempt = 0;; ++attempt) {
    if (tips().size() > 1) commit("Join two histories", "");
    const std::vector<std::string> ours = tips();
    if (ours.empty()) return;
    const Outcome outcome =
        run(repository_.git({"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no",
                             remote_, ours[0] + ":" + local_ref()}));
    if (outcome.succeeded()) return;
    pause_before_retry(attempt);
    // Unless another job came between, the remote itself refuses.
    const std::string before = std::exchange(theirs, remote_tip());
    if ((before == theirs && attempt > 1) || attempt == most_attempts) {
      throw Error(fmt::format("the history is recorded here, but git cannot push it to {}: {}",
                              remote_, trim(outcome.log)));
    }
  }
}

}  // namespace tallygrind::detail
