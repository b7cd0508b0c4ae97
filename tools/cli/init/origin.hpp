#pragma once

#include "collector/git/repository.hpp"

namespace tallygrind::cli {

/// Where a CI job gets tallygrind from.
struct Origin {
  /// A submodule of the project, from its top; or else a repository and a revision of it.
  std::string submodule{};
  std::string repository{};
  std::string revision = "main";

  bool is_known() const { return !submodule.empty() || !repository.empty(); }
  /// OWNER/NAME, or empty if the repository is not on GitHub.
  std::string name_on_github() const;
  /// What a job that has no ssh key gives to git.
  std::string url() const;
};

/// `from` is REPO[@REV], or empty to look for a submodule.
Origin find_origin(const std::string& from, const detail::Repository& repository);

/// Of the project: what its remote says, or else the likeliest.
std::string default_branch(const detail::Repository& repository);

}  // namespace tallygrind::cli
