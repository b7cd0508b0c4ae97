#include "collector/callgrind/readable_copies.hpp"

#include <algorithm>

#include "collector/callgrind/old_dwarf.hpp"
#include "collector/child/libraries.hpp"
#include "collector/valgrind/valgrind.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

void ReadableCopies::substitute(Job& job, const Conditions& conditions) {
  const std::scoped_lock lock(copying_);
  auto known = by_program_.find(job.program);
  if (known == by_program_.end()) {
    known = by_program_.emplace(job.program, prepare(job, conditions)).first;
  }
  if (const std::optional<Substitution>& substitution = known->second) apply(*substitution, job);
}

std::optional<ReadableCopies::Substitution> ReadableCopies::prepare(const Job& job,
                                                                    const Conditions& conditions) {
  const std::vector<Library> libraries = libraries_of(job, conditions);
  std::vector<Library> unreadable = libraries;
  std::erase_if(unreadable,
                [](const Library& library) { return !has_indexed_dwarf(library.path); });
  Substitution substitution{has_indexed_dwarf(job.program),
                            job.opens_library && has_indexed_dwarf(job.arguments.at(0))};
  if (unreadable.empty() && !substitution.copies_program && !substitution.copies_opened_library) {
    return std::nullopt;
  }
  if (Valgrind(conditions.valgrind).version() >= std::pair(3, 20)) return std::nullopt;

  if (!mirror_) mirror_.emplace();
  if (substitution.copies_program) copy(job.program);
  if (substitution.copies_opened_library) copy(job.arguments[0]);
  for (const Library& library : unreadable) {
    copy(library.path);
    const fs::path folder = mirrored(library.path).parent_path();
    if (library.name != library.path.filename()) {
      fs::remove(folder / library.name);
      fs::create_symlink(library.path.filename(), folder / library.name);
    }
    add_once(substitution.library_folders, folder.string());
  }
  // Those folders may hold other libraries, which must not take the place of the right ones.
  Job changed = job;
  apply(substitution, changed);
  const auto original = [&](const Library& library) {
    return as_given(changed, library.path.string());
  };
  if (!std::ranges::equal(libraries, libraries_of(changed, conditions), {}, original, original)) {
    return std::nullopt;
  }
  return substitution;
}

void ReadableCopies::apply(const Substitution& substitution, Job& job) const {
  job.mirror = mirrored("/").parent_path();
  job.library_folders.insert(job.library_folders.begin(), substitution.library_folders.begin(),
                             substitution.library_folders.end());
  if (substitution.copies_program) job.program = mirrored(fs::canonical(job.program));
  if (substitution.copies_opened_library) {
    job.arguments[0] = pad_path(mirrored(fs::canonical(job.arguments[0])), job.arguments[0].size());
  }
}

fs::path ReadableCopies::mirrored(const fs::path& path) const {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): nothing is mirrored before it is made.
  return fs::canonical(mirror_->path()) / "root" / path.relative_path();
}

void ReadableCopies::copy(const fs::path& file) {
  const fs::path real = fs::canonical(file);
  if (!made_.insert(real).second) return;
  mirror_folder(real.parent_path());
  fs::remove(mirrored(real));
  copy_with_old_dwarf(real, mirrored(real));
}

void ReadableCopies::mirror_folder(const fs::path& folder) {
  if (!made_.insert(folder).second) return;
  if (folder.has_relative_path()) mirror_folder(folder.parent_path());
  fs::remove(mirrored(folder));
  fs::create_directory(mirrored(folder));
  for (const auto& entry :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    // A link keeps its text, so that a relative one leads to the copy.
    std::error_code is_no_link;
    const fs::path target = fs::read_symlink(entry, is_no_link);
    fs::create_symlink(is_no_link ? entry.path() : target, mirrored(entry));
  }
}

}  // namespace tallygrind::detail
