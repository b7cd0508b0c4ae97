#pragma once

#include "collector/system/process.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// One path at which checkouts take turns to be measured. pytest keeps hashes of its paths, as
/// numbers of two sizes, so the very letters of a path decide where later objects lie.
class Stage {
 public:
  /// Runs `command` with the folder `tree` moved here. Its log, and the file `output` if it writes
  /// that, speak of `tree` again.
  Outcome run(Command command, const std::filesystem::path& tree,
              const std::filesystem::path& output) const;

 private:
  /// Unless another process has it, the path is the same from one day to the next as well.
  Scratch scratch_{"pytest"};
};

}  // namespace tallygrind::detail
