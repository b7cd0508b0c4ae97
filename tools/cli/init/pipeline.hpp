#pragma once

#include <filesystem>
#include <string>

namespace tallygrind::cli {

/// What a job must know of a project's GitLab pipelines to be part of them.
struct Pipeline {
  /// One that the project has.
  std::string stage = "test";
  /// A job for a kind of pipeline that the project lacks would make one of itself alone, and a
  /// merge request would then go by that instead of the project's tests.
  bool runs_for_requests = true;
  bool runs_for_branches = false;
  /// It includes files from elsewhere, which may say otherwise.
  bool is_guess = false;
};

/// Reads .gitlab-ci.yml in `top`, and the local files that it names.
Pipeline read_pipeline(const std::filesystem::path& top);

}  // namespace tallygrind::cli
