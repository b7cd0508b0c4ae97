#include "collector/git/worktree.hpp"

#include <algorithm>

#include "collector/git/submodules.hpp"
#include "collector/system/elf.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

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
  warnings_ =
      check_out_submodules(repository_, {top_, users_top(), repository_.common_folder_}, clean);
}

bool Worktree::merge(const std::string& commit) const {
  if (!git({"-c", "user.name=tallygrind", "-c", "user.email=tallygrind@example.invalid", "-c",
            "rerere.enabled=false", "-c", "gc.auto=0", "merge", "--quiet", "--ff", "--no-edit",
            "--no-gpg-sign", "--no-verify-signatures", commit})
           .succeeded()) {
    return false;
  }
  check_out("HEAD", false);  // For the submodules.
  return true;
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

bool Worktree::is_users_data(const fs::path& path) const {
  std::error_code absent;
  const fs::path below = path.lexically_normal().lexically_relative(users_top());
  if (below.empty() || *below.begin() == ".." || !fs::exists(path, absent) ||
      fs::exists(fs::symlink_status(top_ / below, absent))) {
    return false;
  }
  const bool is_code = fs::is_regular_file(path, absent) && ElfFile(path).machine() != 0;
  return !is_code && path.extension() != ".a" &&
         repository_.ask({"--literal-pathspecs", "ls-files", "--", below}, users_top()).empty();
}

std::string Worktree::with_data_kept(const std::string& word) const {
  for (const fs::path path : {word, word.substr(word.find('=') + 1)}) {
    const fs::path users = users_top() / repository_.prefix_ / path;
    if (path.empty() || !is_users_data(users)) continue;
    if (path.is_absolute()) return word;
    const fs::path ours =
        (top_ / repository_.prefix_ / path / "x").lexically_normal().parent_path();
    fs::create_directories(ours.parent_path());
    // A file may be one that the command writes, and the user's must then stay as it is.
    if (fs::is_directory(users)) {
      fs::create_directory_symlink(users, ours);
    } else if (fs::is_regular_file(users)) {
      fs::copy_file(users, ours);
    }
  }
  return relocated(word);
}

std::vector<fs::path> Worktree::data_named_by(const std::string& word) const {
  std::vector<fs::path> paths;
  for (const fs::path path : {word, word.substr(word.find('=') + 1)}) {
    const fs::path users = users_top() / repository_.prefix_ / path;
    const bool is_outside =
        path.is_absolute() && path.has_relative_path() && relocated(path) == path;
    if (!path.empty() && (is_outside || is_users_data(users))) paths.push_back(users);
  }
  return paths;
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
