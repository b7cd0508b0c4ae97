#pragma once

#include "collector/child/job.hpp"

namespace tallygrind::detail {

/// A child that times one block at each request. It holds the clock, so asking costs it nothing.
class TimedChild {
 public:
  TimedChild(const Launch& launch, const Order& order);

  /// Throws, with the cause, if the child ends instead.
  protocol::Block run_block(const protocol::Request& request);
  void end_loop() const { send({}); }
  ChildStatus finish();

 private:
  void send(const protocol::Request& request) const;

  const Launch& launch_;
  std::array<Descriptor, 2> channel_;
  Job job_;
  Process process_;
};

}  // namespace tallygrind::detail
