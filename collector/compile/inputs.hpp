#pragma once

#include <ctime>
#include <set>
#include <string>

namespace tallygrind::detail {

/// What a build step read, and where it looked.
struct Inputs {
  std::set<std::string> files{};
  /// A new file can change a build although no input did, by coming earlier in a search path. So
  /// these folders are watched for entries with these names.
  std::set<std::string> folders{};
  std::set<std::string> names{};

  void add(const Inputs& other);
  /// Changes whenever running the step again might give something else.
  std::string fingerprint() const;
  /// Whether every file exists and was last changed before `start`. If not, the step may have read
  /// other contents than the fingerprint now stands for.
  bool older_than(const timespec& start) const;
};

/// Size, inode and both time stamps; the change time cannot be set back. Empty if it is no file.
std::string file_signature(const std::string& path);

/// The clock that file systems stamp files with.
timespec file_clock_now();

}  // namespace tallygrind::detail
