#include "collector/git/submodules.hpp"

#include <fmt/format.h>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// From .gitmodules, by path.
std::map<std::string, std::string> submodule_names(const Repository& repository,
                                                   const fs::path& tree) {
  const std::string listing = repository.try_asking(
      {"config", "-z", "--file", ".gitmodules", "--get-regexp", R"(^submodule\..*\.path$)"}, tree);
  std::map<std::string, std::string> names;
  for (std::string_view setting : split(listing, nul)) {
    consume(setting, "submodule.");
    const std::size_t end = setting.find(".path\n");
    if (end != std::string_view::npos) {
      names.emplace(setting.substr(end + 6), setting.substr(0, end));
    }
  }
  return names;
}

bool borrow(const Repository& repository, const TreeAndOriginal& module,
            const std::string& commit) {
  const fs::path original = module.users_git_folder;
  if (!fs::is_directory(original / "objects")) return false;
  if (!fs::exists(module.tree / ".git")) {
    repository.ask({"init", "--quiet", "--template=",
                    commit.size() > 40 ? "--object-format=sha256" : "--object-format=sha1"},
                   module.tree);
    write_file(module.tree / ".git/objects/info/alternates",
               (original / "objects").string() + "\n");
    std::error_code absent;
    fs::copy_file(original / "shallow", module.tree / ".git/shallow", absent);
  }
  return run(repository.git(
                 {"checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit},
                 module.tree))
      .succeeded();
}

void make_empty(const fs::path& folder) {
  fs::remove_all(folder);
  fs::create_directories(folder);
}

}  // namespace

std::vector<std::string> check_out_submodules(const Repository& repository,
                                              const TreeAndOriginal& parent, bool clean) {
  std::vector<std::string> warnings;
  for (const auto& [path, name] : submodule_names(repository, parent.tree)) {
    const std::string listed = repository.try_asking(
        {"--literal-pathspecs", "ls-tree", "-z", "HEAD", "--", path}, parent.tree);
    const std::vector<std::string_view> fields = split(listed, " \t");
    if (fields.size() < 3 || fields[1] != "commit") continue;
    TreeAndOriginal module{parent.tree / path, parent.users_tree / path,
                           parent.users_git_folder / "modules" / name};
    if (!parent.users_tree.empty() && fs::exists(module.users_tree / ".git")) {
      module.users_git_folder =
          repository.try_asking({"rev-parse", "--absolute-git-dir"}, module.users_tree);
    }
    if (clean) make_empty(module.tree);
    if (!borrow(repository, module, std::string(fields[2]))) {
      make_empty(module.tree);
      // Activated here, since --init would write to the user's configuration.
      std::vector<std::string> words{
          "-c", "submodule.active=.", "--literal-pathspecs", "submodule", "update", "--force", "--",
          path};
      const Outcome fetched = run(repository.git(std::move(words), parent.tree));
      if (!fetched.succeeded()) {
        warnings.push_back(
            fmt::format("The submodule {} is left empty. git says: {}", path, trim(fetched.log)));
      }
    }
    if (fs::exists(module.tree / ".git")) {
      append(warnings, check_out_submodules(repository, module, clean));
    }
  }
  return warnings;
}

}  // namespace tallygrind::detail
