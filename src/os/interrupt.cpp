#include "benched/os/interrupt.h"

#include <csignal>
#include <initializer_list>

namespace benched::os {
namespace {

volatile std::sig_atomic_t received = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { received = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before{};
    sigaction(signal, &action, &before);
    const bool under_nohup = signal == SIGHUP && before.sa_handler == SIG_IGN;
    if (under_nohup) sigaction(signal, &before, nullptr);
  }
}

int interrupt_signal() { return received; }

}  // namespace benched::os
