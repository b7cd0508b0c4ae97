#pragma once

#include <tallygrind/error.hpp>

namespace tallygrind::detail {

class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted by a signal before the work was finished") {}
};

/// Turns SIGINT, SIGTERM and SIGHUP into `Interrupted`, thrown from whatever waits on a child, so
/// that children and temporary files are cleaned up. For programs to call, not for the library.
void catch_interrupts();
void throw_if_interrupted();

}  // namespace tallygrind::detail
