#include "collector/clock/timed_child.hpp"

#include <sys/socket.h>

#include "collector/child/failure.hpp"

namespace tallygrind::detail {

TimedChild::TimedChild(const Launch& launch, const Order& order)
    : launch_(launch),
      channel_(make_channel()),
      job_(launch, {.channel = channel_[1].get(), .mode = protocol::Mode::time}, order),
      process_(job_.command()) {
  channel_[1] = Descriptor();
}

protocol::Block TimedChild::run_block(const protocol::Request& request) {
  send(request);
  protocol::Block block;
  if (!process_.wait_until_readable(channel_[0].get()) ||
      ::recv(channel_[0].get(), &block, sizeof block, 0) != sizeof block) {
    finish();
    throw Error("the program ended before it was timed.");
  }
  return block;
}

ChildStatus TimedChild::finish() {
  const Outcome outcome = process_.wait();
  require_finished(launch_, outcome, job_.status(), "");
  return job_.status();
}

void TimedChild::send(const protocol::Request& request) const {
  ::send(channel_[0].get(), &request, sizeof request, MSG_NOSIGNAL);
}

}  // namespace tallygrind::detail
