#include "benched/base/error.h"
#include "benched/config/config.h"

namespace benched {

Strings command_words(const std::string& line) {
  const auto [words, open_quote, operators] = read_words(line);
  if (!operators.empty()) {
    throw input_error(
        "a command runs without a shell, so '{}' would do nothing; quote it, or write sh -c '...'",
        operators.front());
  }
  if (open_quote != 0) throw input_error("the quote {} is never closed", open_quote);
  if (words.empty()) throw input_error("the command is empty");
  return words;
}

}  // namespace benched
