#pragma once

#include <tallygrind/comparison.hpp>

/// The causes, in the forms that CI services show on the diff of a pull request.
namespace tallygrind::detail {

/// Workflow commands, for the log of a job. None unless the new side is a commit.
std::string github_annotations(const Comparison& comparison);
/// For GitLab.
std::string code_quality_report(const Comparison& comparison);

}  // namespace tallygrind::detail
