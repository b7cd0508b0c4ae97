#include "collector/git/tree_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "collector/system/elf.hpp"
#include "stats/io/files.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

bool is_at_or_below(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool has_at_or_below(const std::set<fs::path>& files, const fs::path& folder) {
  const auto first = files.lower_bound(folder);
  return first != files.end() && is_at_or_below(*first, folder);
}

}  // namespace

TreeFiles::TreeFiles(const Repository& repository, fs::path top, std::vector<std::string> paths,
                     Untracked untracked)
    : repository_(repository), top_(std::move(top)), paths_(std::move(paths)) {
  list({}, paths_, untracked);
  std::erase_if(untracked_, [&](const fs::path& path) { return is_built(path); });
}

void TreeFiles::list(const fs::path& folder, const std::vector<std::string>& paths,
                     Untracked untracked) {
  std::vector<std::string> words{"--literal-pathspecs", "ls-files", "-z", "-t", "--cached"};
  if (untracked == Untracked::included) append(words, {"--others", "--exclude-standard"});
  words.emplace_back("--");
  append(words, paths);
  const std::string listing = repository_.ask(std::move(words), top_ / folder);
  for (const std::string_view entry : split(listing, nul)) {
    const bool is_tracked = entry[0] != '?';
    const fs::path path = folder / entry.substr(2);
    const fs::file_status status = fs::symlink_status(top_ / path);
    if (fs::is_regular_file(status) || fs::is_symlink(status)) {
      (is_tracked ? tracked_ : untracked_).insert(path);
    } else if (!is_tracked || !fs::is_directory(status)) {
      continue;  // Deleted, or another repository that merely lies here.
    } else if (fs::exists(top_ / path / ".git")) {
      list(path, {}, untracked);
    } else if (fs::is_empty(top_ / path)) {
      unfetched_.insert(path);
    }
  }
}

// A build that found its products already there might keep them, and measure old code.
bool TreeFiles::is_built(const fs::path& path) const {
  static constexpr std::array marks{"CMakeCache.txt", "build.ninja",  "config.status",
                                    "pyvenv.cfg",     "CACHEDIR.TAG", "conda-meta"};
  for (fs::path folder = path.parent_path(); !folder.empty() && !has_at_or_below(tracked_, folder);
       folder = folder.parent_path()) {
    const auto is_there = [&](const char* mark) { return fs::exists(top_ / folder / mark); };
    if (std::ranges::any_of(marks, is_there) || folder.filename() == "CMakeFiles") return true;
  }
  static const std::set<fs::path> extensions{".a", ".gch", ".pch", ".pyc"};
  return std::ranges::count(marks, path.filename()) != 0 || extensions.contains(path.extension()) ||
         (fs::is_regular_file(top_ / path) && ElfFile(top_ / path).machine() != 0);
}

bool TreeFiles::has(const fs::path& path) const {
  return has_at_or_below(tracked_, path) || has_at_or_below(untracked_, path);
}

std::string TreeFiles::digest() const {
  std::set<fs::path> all = tracked_;
  all.insert(untracked_.begin(), untracked_.end());
  std::string listing;
  for (const fs::path& path : all) {
    const fs::path file = top_ / path;
    listing += fmt::format(
        "{} {}\n",
        short_hash(fs::is_symlink(file) ? fs::read_symlink(file).string() : read_if_present(file)),
        path.string());
  }
  return short_hash(listing);
}

void TreeFiles::put_into(const fs::path& top) const {
  for (const fs::path& path : TreeFiles(repository_, top, paths_, Untracked::left_out).tracked_) {
    const auto holds_it = [&](const fs::path& module) { return is_at_or_below(path, module); };
    if (std::ranges::any_of(unfetched_, holds_it)) continue;
    std::error_code not_empty;
    for (fs::path gone = path; !gone.empty() && fs::remove(top / gone, not_empty);) {
      gone = gone.parent_path();
    }
  }
  const fs::path real_top = fs::canonical(top);
  const auto copy = [&](const fs::path& path) {
    const fs::path target = top / path;
    if (!is_at_or_below(fs::weakly_canonical(target.parent_path()), real_top)) {
      throw Error(fmt::format("{} cannot be put into a checkout where a link leads out of it.",
                              path.string()));
    }
    fs::create_directories(target.parent_path());
    fs::remove_all(target);
    fs::copy(top_ / path, target, fs::copy_options::copy_symlinks);
  };
  std::ranges::for_each(tracked_, copy);
  for (const fs::path& path : untracked_) {
    copy(path);
    // It may have been generated, and must not look newer than what it is made from.
    if (!fs::is_symlink(top / path)) {
      fs::last_write_time(top / path, fs::last_write_time(top_ / path));
    }
  }
}

}  // namespace tallygrind::detail
