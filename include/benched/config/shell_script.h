#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "benched/base/text.h"

/// Lets a script mention a parameter without its value ever being read as shell code.
namespace benched {

/// Puts values into a shell script through variables, so that each stays one piece of text.
class ScriptValues {
 public:
  /// What stands for the value in a script that goes on after `before`. Throws where nothing can.
  std::string reference(const std::string& value, std::string_view before);
  /// The script, with the variables set in front of it.
  [[nodiscard]] std::string complete(const std::string& script) const;

 private:
  Strings assignments_;
};

/// Whether this word of a command is a script, as the last of `sh -c SCRIPT` is.
bool is_script_word(const Strings& words, std::size_t position);

}  // namespace benched
