#pragma once

#include <string>

#include "benched/base/text.h"
#include "benched/os/environment.h"

/// Takes passwords and tokens out of text that is about to be logged.
namespace benched::os {

/// Without the values of secret variables and options, and without credentials in addresses. A name
/// is secret when it has TOKEN, KEY, SECRET, PASSWORD, CREDENTIAL or AUTH in it.
std::string mask_secrets(const std::string& text, const Variables& variables);

/// The same for a command, with each word quoted as a shell would need it.
std::string masked_command(const Strings& words, const Variables& variables);

}  // namespace benched::os
