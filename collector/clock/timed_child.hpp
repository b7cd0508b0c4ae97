#pragma once

#include "collector/child/child.hpp"
#include "collector/child/failure.hpp"

namespace tallygrind::detail {

/// A child that times one block at each request. It holds the clock, so asking costs it nothing.
class TimedChild : public Child {
 public:
  using Child::Child;

  /// Throws, with the cause, if the child ends instead.
  protocol::Block run_block(const protocol::Request& request) {
    send(request);
    protocol::Block block;
    if (receive(block)) return block;
    finish();
    throw Error("the program ended before it was timed.");
  }
  void end_loop() const { send(protocol::Request()); }
};

}  // namespace tallygrind::detail
