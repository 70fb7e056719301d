#pragma once

#include <string>

/// Shows a page to the user.
namespace benched::os {

/// Starts $BROWSER, or else xdg-open, without waiting for it. Throws when that cannot be started.
void open_in_browser(const std::string& url);

}  // namespace benched::os
