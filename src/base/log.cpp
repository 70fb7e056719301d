#include "benched/base/log.h"

namespace benched {

LogChannel& log_channel() {
  static LogChannel channel;
  return channel;
}

}  // namespace benched
