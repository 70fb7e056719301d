#include "benched/os/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "benched/base/text.h"
#include "benched/os/environment.h"

namespace benched::os {

Terminal describe_terminal(int descriptor) {
  Terminal terminal;
  terminal.interactive = isatty(descriptor) != 0 && variable("TERM") != "dumb";
  terminal.colour = terminal.interactive && !variable("NO_COLOR");
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) terminal.columns = size.ws_col;
  const auto asked = parse_integer(variable("COLUMNS").value_or(""));
  if (asked && *asked > 0) terminal.columns = *asked;
  return terminal;
}

}  // namespace benched::os
