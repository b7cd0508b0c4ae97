#pragma once

#include "tools/cli/init/survey.hpp"

/// The text of what `init` writes.
namespace tallygrind::cli {

/// Where a CI job gets tallygrind from.
struct Origin {
  /// A submodule of the project, from its top; or else a repository and a revision of it.
  std::string submodule{};
  std::string repository{};
  std::string revision = "main";

  bool is_known() const { return !submodule.empty() || !repository.empty(); }
};

std::string project_text(const Survey& survey);
/// `folder` is the project's, from the top of the repository.
std::string github_text(const Survey& survey, const Origin& origin, const std::string& folder);
std::string gitlab_text(const Survey& survey, const Origin& origin, const std::string& folder);

}  // namespace tallygrind::cli
