#include "collector/system/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace tallygrind::detail {
namespace {

std::atomic<bool> interrupted = false;

void on_signal(int /*signal*/) { interrupted = true; }

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action = {};
    action.sa_handler = on_signal;
    ::sigaction(signal, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace tallygrind::detail
