#pragma once

#include "tools/cli/init/origin.hpp"
#include "tools/cli/init/pipeline.hpp"
#include "tools/cli/init/survey.hpp"

/// The text of what `init` writes.
namespace tallygrind::cli {

std::string project_text(const Survey& survey);
/// `folder` is the project's, from the top of the repository.
std::string github_text(const Survey& survey, const Origin& origin, const std::string& folder,
                        const std::string& branch);
std::string gitlab_text(const Survey& survey, const Origin& origin, const std::string& folder,
                        const Pipeline& pipeline);

}  // namespace tallygrind::cli
