#pragma once

#include "benched/config/config.h"

namespace benched {

/// Whether a text is in the name of one of the config's commands, or in a file that git tracks. The
/// config itself does not count, since it may set a secret. It reads the files once for each text,
/// and any thread may ask.
std::function<bool(const std::string&)> spelled_out_in(const Config& config);

}  // namespace benched
