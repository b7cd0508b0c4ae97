#include "collector/git/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "collector/system/scratch.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

/// With an index of its own, so that nobody else's changes.
class OwnIndex {
 public:
  explicit OwnIndex(const Repository& repository, std::filesystem::path folder = {})
      : repository_(repository), folder_(std::move(folder)) {}

  std::string ask(std::vector<std::string> arguments, const std::string& input = {}) const {
    const std::string action = arguments.at(0);
    Command command = repository_.git(std::move(arguments), folder_);
    command.environment["GIT_INDEX_FILE"] = scratch_.path() / "index";
    for (const std::string role : {"AUTHOR", "COMMITTER"}) {
      command.environment["GIT_" + role + "_NAME"] = "tallygrind";
      command.environment["GIT_" + role + "_EMAIL"] = "tallygrind@example.invalid";
    }
    const Outcome outcome = Repository::feed(std::move(command), input);
    if (!outcome.succeeded()) {
      throw Error(fmt::format("git {} failed: {}", action, trim(outcome.log)));
    }
    return std::string(trim(outcome.output));
  }

 private:
  const Repository& repository_;
  std::filesystem::path folder_;
  Scratch scratch_;
};

/// From "-12,3". A range without lines is named by the line before it.
LineRange range_in(std::string_view word) {
  const std::vector<std::string_view> numbers = split(word.substr(1), ",");
  const auto start = static_cast<std::uint32_t>(parse_integer(numbers.at(0)).value_or(0));
  const auto size =
      static_cast<std::uint32_t>(numbers.size() == 1 ? 1 : parse_integer(numbers[1]).value_or(0));
  return size == 0 ? LineRange{start, start} : LineRange{start - 1, start - 1 + size};
}

/// By "OLD..NEW", the ids of a file's two contents.
std::map<std::string, std::vector<BothSides<LineRange>>> hunks_in(std::string_view patch) {
  std::map<std::string, std::vector<BothSides<LineRange>>> all;
  std::vector<BothSides<LineRange>>* hunks = nullptr;
  for (const std::string_view line : split(patch, "\n")) {
    if (line.starts_with("index ")) {
      hunks = &all[std::string(split(line).at(1))];
      hunks->clear();
    } else if (line.starts_with("@@ ") && hunks != nullptr) {
      const std::vector<std::string_view> words = split(line);
      hunks->push_back({range_in(words.at(1)), range_in(words.at(2))});
    }
  }
  return all;
}

std::set<std::string> paths_in(const Repository& repository, const std::string& tree) {
  const std::string listing =
      repository.ask({"ls-tree", "-r", "-z", "--full-tree", "--name-only", tree});
  const std::vector<std::string_view> paths = split(listing, nul);
  std::set<std::string> all;
  for (const std::string_view path : paths) all.emplace(path);
  return all;
}

}  // namespace

Changes::Changes(const Repository& repository, std::string old_tree, const std::string& new_tree,
                 const std::vector<std::string>& left_out)
    : repository_(repository),
      old_tree_(std::move(old_tree)),
      new_tree_(new_tree),
      patch(read(new_tree, left_out)),
      sources(patch, paths_in(repository, new_tree),
              [&repository, new_tree](const std::string& path) {
                return repository.contents({new_tree + ":" + path}).at(0);
              }) {}

std::vector<FileChange> Changes::read(const std::string& new_tree,
                                      const std::vector<std::string>& left_out) {
  const auto compare = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"diff-tree", "-r", "-M"});
    append(options, {old_tree_, new_tree, "--", ":/"});
    for (const std::string& path : left_out) options.push_back(":(top,literal,exclude)" + path);
    return repository_.ask(std::move(options));
  };
  const std::string listing = compare({"-z", "--raw"});
  const auto hunks =
      hunks_in(compare({"-p", "-U0", "--full-index", "--histogram", "--inter-hunk-context=0"}));
  std::vector<FileChange> changes;
  std::vector<std::string> objects;
  const std::vector<std::string_view> fields = split(listing, nul);
  for (std::size_t at = 0; at < fields.size();) {
    const std::vector<std::string_view> words = split(fields[at++].substr(1));
    const std::string old_path(fields.at(at++));
    const std::string new_path(words.at(4).starts_with('R') ? fields.at(at++) : old_path);
    const auto& [before, after] = entries_.emplace_back(
        BothSides<Entry>{Entry{std::string(words[0]), std::string(words[2]), old_path},
                         Entry{std::string(words[1]), std::string(words[3]), new_path}});
    FileChange& change = changes.emplace_back(FileChange{{old_path, new_path}});
    const auto found = hunks.find(before.object + ".." + after.object);
    if (found != hunks.end()) change.hunks = found->second;
    const bool is_only_moved = before.object == after.object && before.mode == after.mode;
    change.is_whole = !before.mode.starts_with("100") || before.mode != after.mode ||
                      (change.hunks.empty() && !is_only_moved);
    const bool is_text = !change.hunks.empty() || is_only_moved;
    // Nothing is found under an id of zeros.
    for (const Entry& side : {before, after}) {
      objects.push_back(is_text && side.mode.starts_with("100")
                            ? side.object
                            : std::string(side.object.size(), '0'));
    }
  }
  std::vector<std::string> texts = repository_.contents(objects);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    changes[i / 2].texts.at(i % 2) = std::move(texts[i]);
  }
  return changes;
}

void Changes::read_files_with(const std::set<std::string>& words) {
  if (words.empty()) return;
  constexpr std::size_t most_files = 500;
  // A count for each file, so that those with the most come first. Finding none is no error.
  const Outcome found =
      Repository::feed(repository_.git({"grep", "-c", "-z", "-I", "-w", "-F", "--no-color",
                                        "--full-name", "-f", "-", new_tree_, "--", ":/"}),
                       join({words.begin(), words.end()}, "\n"));
  std::multimap<std::int64_t, std::string_view, std::greater<>> files;
  for (const std::string_view line : split(found.output, "\n")) {
    const std::size_t end = line.find(nul);
    if (!line.starts_with(new_tree_ + ":") || end == std::string_view::npos) continue;
    const std::string_view path = line.substr(0, end).substr(new_tree_.size() + 1);
    if (is_code(path)) files.emplace(parse_integer(line.substr(end + 1)).value_or(0), path);
  }
  for (const auto& [count, path] : files | std::views::take(most_files)) sources.file_for(1, path);
}

std::string Changes::commit_with(const std::set<std::uint32_t>& edits) const {
  const OwnIndex index(repository_);
  std::vector<bool> has_all(entries_.size(), true);
  for (std::uint32_t edit = 0; edit < patch.edits().size(); ++edit) {
    if (!edits.contains(edit)) has_all[patch.edits()[edit].file] = false;
  }
  std::string removed;
  std::string added;
  for (std::uint32_t file = 0; file < entries_.size(); ++file) {
    const auto& [before, after] = entries_[file];
    if (!has_all[file] && patch.files()[file].is_whole) continue;
    const std::string object = has_all[file]
                                   ? after.object
                                   : index.ask({"hash-object", "-w", "--no-filters", "--stdin"},
                                               patch.text_with(file, edits));
    removed.append(fmt::format("0 {}\t{}", before.object, before.path)).append(nul);
    added.append(fmt::format("{} {}\t{}", after.mode, object, after.path)).append(nul);
  }
  index.ask({"read-tree", old_tree_});
  index.ask({"update-index", "-z", "--index-info"}, removed + added);
  return index.ask(
      {"commit-tree", "--no-gpg-sign", "-m", "Some of the edits", index.ask({"write-tree"})});
}

std::string tree_of_files(const Repository& repository, const std::filesystem::path& top) {
  const OwnIndex index(repository, top);
  index.ask({"read-tree", "HEAD"});
  index.ask({"add", "--all"});
  return index.ask({"write-tree"});
}

}  // namespace tallygrind::detail
