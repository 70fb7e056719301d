#pragma once

/// Turns Ctrl-C into a flag, so that what was measured can still be stored.
namespace benched::os {

/// From here on Ctrl-C, SIGTERM and SIGHUP are only recorded, so that work can stop in good order.
void catch_interrupts();

/// The signal that was recorded, or 0.
int interrupt_signal();

}  // namespace benched::os
