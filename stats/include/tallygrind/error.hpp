#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace tallygrind {

/// A measurement or an input failed. The message names the cause and, where one exists, a remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const std::string& message, std::vector<std::string> options)
      : std::runtime_error(message), options_(std::move(options)) {}

  /// The fields of the options that the remedy is about, such as "timeout". A value to try may
  /// follow, after a space.
  const std::vector<std::string>& options() const { return options_; }

 private:
  std::vector<std::string> options_;
};

/// The request itself is wrong, such as zero iterations or an unbalanced quote in flags.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace tallygrind
