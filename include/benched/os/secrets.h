#pragma once

#include <functional>
#include <string>

#include "benched/base/text.h"
#include "benched/os/environment.h"
#include "benched/os/files.h"

/// Takes passwords and tokens out of text that is about to be stored, published or logged.
namespace benched::os {

/// The values of the variables that are named like a secret.
class Secrets {
 public:
  /// Whether the project's sources have that text.
  using IsSpelledOut = std::function<bool(const std::string&)>;

  explicit Secrets(const Variables& variables, IsSpelledOut is_spelled_out = {})
      : is_spelled_out_(std::move(is_spelled_out)) {
    add(variables);
  }
  void add(const Variables& variables);

  [[nodiscard]] bool any() const { return !values_.empty(); }
  /// With *** for each.
  [[nodiscard]] std::string mask(std::string text) const;
  /// These two pass over what the sources spell out, as a test database's password often is. A
  /// benchmark must have one name in jobs with and without that variable.
  [[nodiscard]] std::string mask_name(std::string name) const;
  [[nodiscard]] bool are_in_file(const fs::path& file) const;

 private:
  [[nodiscard]] bool is_hidden_in(const std::string& text, const std::string& value) const;

  IsSpelledOut is_spelled_out_;
  /// The longest first, since one may hold another.
  Strings values_;
};

/// Each URL in it loses its password, and one for HTTP its user too, which may be a token.
std::string without_password(std::string text);
/// One address as a name: without its user, its password and its query.
std::string without_credentials(const std::string& url);

/// For a log: without the values of secret variables and options, and without credentials in
/// addresses.
std::string mask_secrets(const std::string& text, const Variables& variables);

/// The same for a command, with each word quoted as a shell would need it.
std::string masked_command(const Strings& words, const Variables& variables);

}  // namespace benched::os
