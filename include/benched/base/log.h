#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>

/// What `--verbose` shows. It is one channel for the process, because the code that starts a child
/// or drops an error is often far below any sink.
namespace benched {

/// May be called from any thread.
using LogChannel = std::function<void(const std::string&)>;

/// Empty unless the console has opened it, which it does before any thread starts.
LogChannel& log_channel();

template <class... Args>
void log_debug(fmt::format_string<Args...> format, Args&&... args) {
  if (log_channel()) log_channel()(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace benched
