#include "collector/git/repository.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// Within a git hook these are set, and would aim commands at the user's own tree and index.
Environment without_git_locations() {
  Environment environment = caller_environment();
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}) {
    environment.erase(name);
  }
  return environment;
}

}  // namespace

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

Command Repository::git(std::vector<std::string> arguments, const fs::path& folder) const {
  // No hook of the user's runs, and `status` does not refresh the index.
  arguments.insert(arguments.begin(),
                   {program_.string(), "--no-optional-locks", "-c", "core.hooksPath=/dev/null"});
  Command command{.arguments = std::move(arguments),
                  .folder = folder,
                  .capture_output = true,
                  .stop_gently = true};
  if (!folder.empty()) command.environment = without_git_locations();
  command.environment["LC_ALL"] = "C";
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

// The tree is named after its scratch folder. So every one has a path of the same length, and we
// know which record git keeps of it.
Worktree::Worktree(const Repository& repository, const std::string& commit)
    : repository_(repository), top_(scratch_.path() / scratch_.path().filename()) {
  try {
    // Git has accepted the repository by now. Found anew from within .git, it would not be the
    // folder that safe.directory lists.
    repository.ask(
        {"--git-dir=.", "worktree", "add", "--detach", "--no-checkout", top_.string(), commit},
        repository.common_folder_);
    check_out(commit, false);
  } catch (...) {
    forget();
    throw;
  }
}

Worktree::~Worktree() { forget(); }

// By hand, because after Ctrl-C no more children are started.
void Worktree::forget() const {
  std::error_code ignored;
  fs::remove_all(repository_.common_folder_ / "worktrees" / top_.filename(), ignored);
  fs::remove(repository_.common_folder_ / "worktrees", ignored);
}

void Worktree::check_out(const std::string& commit, bool clean) const {
  ask({"checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit});
  if (clean) ask({"clean", "-ffdxq"});
}

Outcome Worktree::git(std::vector<std::string> arguments) const {
  return run(repository_.git(std::move(arguments), top_));
}

std::string Worktree::relocated(std::string text) const {
  const auto is_edge = [&](std::size_t at, std::string_view edges) {
    return at >= text.size() || contains(edges, std::string_view(&text[at], 1));
  };
  for (const std::string& top : repository_.tops_) {
    for (std::size_t at = text.find(top); at != std::string::npos && top != "/";
         at = text.find(top, at)) {
      const bool follows_flag = at >= 2 && text[at - 2] == '-' && is_edge(at - 3, " '\"");
      const bool is_path =
          (follows_flag || is_edge(at - 1, " '\":=,;")) && is_edge(at + top.size(), "/ '\":,;");
      if (is_path) text.replace(at, top.size(), top_.string());
      at += is_path ? top_.string().size() : 1;
    }
  }
  return text;
}

Command Worktree::command(std::vector<std::string> words) const {
  const fs::path folder = top_ / repository_.prefix_;
  fs::create_directories(folder);
  Command command{.arguments = std::move(words),
                  .environment = without_git_locations(),
                  .folder = folder,
                  .stop_gently = true};
  for (auto& [name, value] : command.environment) {
    // The originals stay behind, for what is in the user's tree but not in git.
    if (const std::string moved = relocated(value); name.ends_with("PATH") && moved != value) {
      value.insert(0, moved + ":");
    }
  }
  command.environment["PWD"] = folder.string();
  return command;
}

}  // namespace tallygrind::detail
