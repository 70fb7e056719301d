#include "benched/os/browser.h"

#include <spawn.h>
#include <unistd.h>

#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/base/text.h"
#include "benched/os/environment.h"
#include "benched/os/secrets.h"

namespace benched::os {

void open_in_browser(const std::string& url) {
  Strings words = split_words(variable("BROWSER").value_or("xdg-open"));
  words.push_back(url);
  log_debug("starting: {}", masked_command(words, {}));
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // In a session of its own, so that the Ctrl-C that ends benched spares the browser.
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  errno = posix_spawnp(nullptr, words[0].c_str(), nullptr, &attributes, arguments.data(), environ);
  const std::string reason = errno != 0 ? last_error() : "";
  posix_spawnattr_destroy(&attributes);
  if (reason.empty()) return;
  throw system_error("cannot start {}: {}; open the URL yourself, or set BROWSER", words[0],
                     reason);
}

}  // namespace benched::os
