#include "collector/git/repository.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tallygrind/error.hpp>

#include "collector/system/scratch.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

Environment without_git_locations() {
  Environment environment = caller_environment();
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}) {
    environment.erase(name);
  }
  return environment;
}

Context checkout_context() {
  const fs::path git = find_program("git");
  if (git.empty()) return {};
  const Outcome head =
      run({.arguments = {git, "rev-parse", "--verify", "HEAD"}, .capture_output = true});
  return head.succeeded() ? Context{{"commit", std::string(trim(head.output))}} : Context();
}

Repository::Repository() : program_(find_program("git")) {
  if (program_.empty()) throw Error("git was not found. Install it (apt install git).");
  const Outcome outcome = run(git({"rev-parse", "--git-common-dir"}));
  if (!outcome.succeeded()) {
    throw Error(
        fmt::format("this must run inside a git repository. git says: {}", trim(outcome.log)));
  }
  common_folder_ = fs::absolute(trim(outcome.output));
  prefix_ = ask({"rev-parse", "--show-prefix"});
  const Outcome top = run(git({"rev-parse", "--show-toplevel"}));
  if (!top.succeeded()) return;  // A bare repository.
  tops_.emplace_back(trim(top.output));
  const std::string spelt = caller_environment()["PWD"] + "/";
  if (spelt.size() <= prefix_.size() + 1 || !spelt.ends_with(prefix_)) return;
  const std::string other = spelt.substr(0, spelt.size() - prefix_.size() - 1);
  std::error_code ignored;
  if (fs::equivalent(other, tops_[0], ignored)) add_once(tops_, other);
}

Repository Repository::with_new_objects_in(const fs::path& folder) const {
  fs::create_directories(folder / "info");
  write_file(folder / "info/alternates", fs::absolute(common_folder_ / "objects").string() + "\n");
  Repository borrowing = *this;
  borrowing.new_objects_ = folder;
  return borrowing;
}

Command Repository::git(std::vector<std::string> arguments, const fs::path& folder) const {
  // No hook of the user's runs, and `status` does not refresh the index.
  arguments.insert(arguments.begin(),
                   {program_.string(), "--no-optional-locks", "-c", "core.hooksPath=/dev/null"});
  Command command{.arguments = std::move(arguments),
                  .folder = folder,
                  .capture_output = true,
                  .stop_gently = true};
  if (!folder.empty()) command.environment = without_git_locations();
  if (new_objects_) command.environment["GIT_OBJECT_DIRECTORY"] = *new_objects_;
  command.environment["LC_ALL"] = "C";
  command.environment["GIT_TERMINAL_PROMPT"] = "0";
  return command;
}

std::string Repository::ask(std::vector<std::string> arguments, const fs::path& folder) const {
  const std::string action = arguments.at(arguments.at(0).starts_with("--") ? 1 : 0);
  const Outcome outcome = run(git(std::move(arguments), folder));
  if (!outcome.succeeded()) {
    throw Error(fmt::format("git {} failed: {}", action, trim(outcome.log)));
  }
  return std::string(trim(outcome.output));
}

std::vector<std::string> Repository::contents(const std::vector<std::string>& objects) const {
  if (objects.empty()) return {};
  const Outcome outcome = feed(git({"cat-file", "--batch"}), join(objects, "\n") + "\n");
  if (!outcome.succeeded()) {
    throw Error(fmt::format("git cannot read its objects: {}", trim(outcome.log)));
  }
  std::vector<std::string> texts;
  for (std::string_view rest = outcome.output; !rest.empty();) {
    const std::string_view header = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(header.size() + 1);
    const std::optional<std::int64_t> size = parse_integer(header.substr(header.rfind(' ') + 1));
    texts.emplace_back(rest.substr(0, static_cast<std::size_t>(size.value_or(0))));
    if (size) rest.remove_prefix(texts.back().size() + 1);
  }
  return texts;
}

Outcome Repository::feed(Command command, const std::string& input) {
  const Scratch scratch;
  command.input = scratch.path() / "input";
  write_file(command.input, input);
  return run(std::move(command));
}

std::string Repository::resolve(const std::string& revision) const {
  const Outcome named =
      run(git({"rev-parse", "--verify", "--quiet", "--end-of-options", revision}));
  const Outcome commit = run(
      git({"rev-parse", "--verify", "--quiet", fmt::format("{}^{{commit}}", trim(named.output))}));
  if (!named.succeeded() || !commit.succeeded()) {
    throw Error(fmt::format(
        "\"{}\" is not a commit of this repository. In a shallow clone, fetch it first.",
        revision));
  }
  return std::string(trim(commit.output));
}

std::string Repository::subject(const std::string& commit) const {
  return ask({"log", "-1", "--no-show-signature", "--format=%s", commit});
}

bool Repository::has_uncommitted_changes() const {
  return !run(git({"status", "--porcelain", "--untracked-files=no"})).output.empty();
}

std::string Repository::try_asking(std::vector<std::string> arguments,
                                   const fs::path& folder) const {
  const Outcome outcome = run(git(std::move(arguments), folder));
  return outcome.succeeded() ? std::string(trim(outcome.output)) : "";
}

bool Repository::is_ancestor(const std::string& ancestor, const std::string& commit) const {
  return run(git({"merge-base", "--is-ancestor", ancestor, commit})).succeeded();
}

std::vector<History::Commit> Repository::line_of(const std::string& range) const {
  const std::string log = ask({"log", "--first-parent", "--reverse", "--no-show-signature",
                               "--format=%H %cs %s", "--end-of-options", range, "--"});
  std::vector<History::Commit> commits;
  for (const std::string_view line : split(log, "\n")) {
    const std::size_t date = line.find(' ') + 1;
    const std::size_t end = std::min(line.find(' ', date), line.size());
    commits.push_back({std::string(line.substr(0, date - 1)), std::string(trim(line.substr(end))),
                       std::string(line.substr(date, end - date))});
  }
  return commits;
}

bool Repository::is_cut_short(const std::string& range) const {
  const std::string roots =
      ask({"rev-list", "--first-parent", "--max-parents=0", "--end-of-options", range, "--"});
  // The commit itself still names the parent that a shallow clone hides.
  return std::ranges::any_of(split(roots, "\n"), [&](std::string_view root) {
    return split_lines(ask({"cat-file", "commit", std::string(root)})).at(1).starts_with("parent ");
  });
}

}  // namespace tallygrind::detail
