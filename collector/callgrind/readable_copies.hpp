#pragma once

#include <mutex>
#include <set>

#include "collector/child/job.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// Copies of the programs and libraries whose debug information this Valgrind cannot read. They
/// stand in a mirror of the file system, among links to all else, so that a program still finds
/// what lies beside it.
class ReadableCopies {
 public:
  /// Makes the job use copies, if it needs any.
  void substitute(Job& job, const Conditions& conditions);

 private:
  struct Substitution {
    bool copies_program = false;
    bool copies_opened_library = false;
    std::vector<std::string> library_folders{};
  };

  std::optional<Substitution> prepare(const Job& job, const Conditions& conditions);
  void apply(const Substitution& substitution, Job& job) const;
  std::filesystem::path mirrored(const std::filesystem::path& path) const;
  void copy(const std::filesystem::path& file);
  void mirror_folder(const std::filesystem::path& folder);

  std::mutex copying_;
  std::optional<Scratch> mirror_;
  std::set<std::filesystem::path> made_;
  std::map<std::filesystem::path, std::optional<Substitution>> by_program_;
};

}  // namespace tallygrind::detail
