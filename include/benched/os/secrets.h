#pragma once

#include <string>

#include "benched/base/text.h"
#include "benched/os/environment.h"

/// Takes passwords and tokens out of text that is about to be stored, published or logged.
namespace benched::os {

/// The values of the variables that are named like a secret. What is stored must not lose ordinary
/// words, so this is more careful than `mask_secrets`.
class Secrets {
 public:
  explicit Secrets(const Variables& variables) { add(variables); }
  void add(const Variables& variables);

  [[nodiscard]] bool any() const { return !values_.empty(); }
  /// With *** for each.
  [[nodiscard]] std::string mask(std::string text) const;

 private:
  /// The longest first, since one may hold another.
  Strings values_;
};

/// Each URL in it loses its password, and one for HTTP its user too, which may be a token.
std::string without_password(std::string text);

/// For a log: without the values of secret variables and options, and without credentials in
/// addresses. A name is secret when it has TOKEN, KEY, SECRET, PASSWORD, CREDENTIAL or AUTH in it.
std::string mask_secrets(const std::string& text, const Variables& variables);

/// The same for a command, with each word quoted as a shell would need it.
std::string masked_command(const Strings& words, const Variables& variables);

}  // namespace benched::os
