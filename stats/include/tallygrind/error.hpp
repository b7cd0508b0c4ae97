#pragma once

#include <stdexcept>

namespace tallygrind {

/// A measurement or an input failed. The message names the cause and, where one exists, a remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request itself is wrong, such as zero iterations or an unbalanced quote in flags.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace tallygrind
