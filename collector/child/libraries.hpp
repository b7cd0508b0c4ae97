#pragma once

#include "collector/child/job.hpp"

namespace tallygrind::detail {

struct Library {
  /// The file name by which the loader knows it, such as "libz.so.1".
  std::string name;
  std::filesystem::path path;
};

/// What the loader finds for a job's program, in its order. Nothing of the program runs. Empty if
/// it is static, or if the loader fails, as it then does again when the job starts.
std::vector<Library> libraries_of(const Job& job, const Conditions& conditions);

}  // namespace tallygrind::detail
