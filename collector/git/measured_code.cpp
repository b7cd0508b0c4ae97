#include "collector/git/measured_code.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <tallygrind/error.hpp>

#include "collector/system/elf.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

bool is_within(const std::string& path, const fs::path& folder) {
  return !folder.empty() && path.starts_with(fs::weakly_canonical(folder).string() + "/");
}

bool changed_since(const std::string& path, const timespec& time) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 &&
         std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >=
             std::pair(time.tv_sec, time.tv_nsec);
}

/// The files of a worktree, for finding the revision's own version of what was loaded.
class OwnFiles {
 public:
  explicit OwnFiles(const Worktree& tree) : top_(fs::canonical(tree.top())) {
    const std::string listing = tree.git({"ls-files", "-z"}).output;
    for (const std::string_view name : split(listing, nul)) {
      tracked_.emplace(name);
    }
    std::error_code ignored;
    for (fs::recursive_directory_iterator entry(top_, fs::directory_options::skip_permission_denied,
                                                ignored);
         entry != fs::recursive_directory_iterator(); entry.increment(ignored)) {
      if (entry->is_symlink(ignored) || !entry->is_regular_file(ignored)) continue;
      by_name_.emplace(standard_object(entry->path().filename().string()), entry->path());
    }
  }

  bool is_tracked(const fs::path& relative) const { return tracked_.contains(relative); }

  /// From the top; empty if the revision has none.
  std::string twin_of(const CodeFile& loaded) const {
    for (auto [it, end] = by_name_.equal_range(standard_object(file_name(loaded.name))); it != end;
         ++it) {
      const std::string& path = it->second;
      const fs::path relative = fs::path(path).lexically_relative(top_);
      if (loaded.name.ends_with(".py") ? is_same_module(path, loaded.name)
                                       : is_other_build(path, relative, loaded)) {
        return relative;
      }
    }
    return {};
  }

 private:
  static bool is_same_module(const std::string& path, const std::string& name) {
    return path.ends_with("/" + name) &&
           !fs::exists(path.substr(0, path.size() - name.size()) + "__init__.py");
  }

  bool is_other_build(const std::string& path, const fs::path& relative,
                      const CodeFile& loaded) const {
    const std::string id = ElfFile(path).build_id();
    return !is_tracked(relative) && (id != loaded.build_id || path.ends_with(".a")) &&
           (!id.empty() || contains(loaded.name, "."));
  }

  fs::path top_;
  std::set<std::string> tracked_;
  std::multimap<std::string, std::string> by_name_;
};

}  // namespace

std::vector<std::string> check_measured_code(const Result& result, const Worktree& tree,
                                             const BuildTimes& build) {
  std::map<std::string, CodeFile> outside;
  std::set<std::string> own_names;
  for (const Benchmark& benchmark : result.benchmarks) {
    for (const CodeFile& file : benchmark.info.code_files) {
      const bool is_just_built =
          changed_since(file.path, build.start) && !changed_since(file.path, build.end);
      if (is_within(file.path, tree.top()) || is_just_built) {
        own_names.insert(standard_object(file.name));
      } else {
        outside.emplace(file.path, file);
      }
    }
  }
  const OwnFiles own(tree);
  std::vector<std::string> warnings;
  const auto object = [&](bool is_sure, const std::string& path, const std::string& doubt) {
    if (is_sure || own_names.empty()) {
      throw Error(fmt::format(
          "{} was measured, which is outside the revision's worktree and {}. Build within the "
          "current folder, and find the files by relative paths.",
          path, doubt));
    }
    warnings.push_back(fmt::format(
        "{} was measured, which is outside the revision's worktree and {}.", path, doubt));
  };
  for (const auto& [path, file] : outside) {
    const bool is_users = is_within(path, tree.users_top());
    const std::string twin =
        own_names.contains(standard_object(file.name)) ? "" : own.twin_of(file);
    if (changed_since(path, build.end)) {
      object(true, path, "was written after its build, as by another revision's");
    } else if (is_users &&
               own.is_tracked(fs::path(path).lexically_relative(fs::canonical(tree.users_top())))) {
      object(true, path, "belongs to your working tree");
    } else if (!twin.empty()) {
      // A script may well call the system's `sort` in a project that builds one too.
      object(is_users || contains(file.name, "."), path, "took the place of its own " + twin);
    } else if (changed_since(path, build.first_start)) {
      object(false, path, "was written by another revision's build");
    } else if (is_users && !contains(path, "/site-packages/")) {
      object(false, path, "lies in your working tree, so both sides share it");
    }
  }
  return warnings;
}

}  // namespace tallygrind::detail
