#include "benched/os/secrets.h"

#include <array>

#include "benched/os/git.h"

namespace benched::os {
namespace {

constexpr const char* mask = "***";

/// Shorter values, such as 1 or true, are switches, and would mask half of every line.
constexpr std::size_t shortest_secret = 5;

bool is_secret_name(const std::string& name) {
  const std::string lower = replace_all(to_lower(name), "author_", "");
  return std::ranges::any_of(std::array{"token", "key", "secret", "passw", "credential", "auth"},
                             [&](const char* part) { return has_substring(lower, part); });
}

/// As `--token`, `Authorization:` and `Bearer` do.
bool announces_secret(const std::string& word) {
  if (contains(Strings{"bearer", "basic", "--user"}, to_lower(word))) return true;
  return (word.starts_with('-') || word.ends_with(':')) && !has_substring(word, "=") &&
         is_secret_name(word);
}

/// A word with spaces in it may be a script or a header, so its own words are masked too.
Strings mask_words(const Strings& words) {
  Strings masked;
  std::string previous;
  for (const std::string& word : words) {
    const std::size_t name_end = std::min(word.find_first_of("= "), word.size());
    const std::string name = word.substr(0, name_end);
    if (announces_secret(previous) || (previous == "-u" && has_substring(word, ":"))) {
      masked.emplace_back(mask);
    } else if (word[name_end] == '=' && is_secret_name(name) && !has_substring(name, "/")) {
      masked.push_back(name + "=" + mask);
    } else if (has_substring(word, " ")) {
      masked.push_back(join(mask_words(split(word, ' ')), " "));
    } else if (has_substring(word, "://")) {
      masked.push_back(without_credentials(word));
    } else if (name_end < word.size()) {
      masked.push_back(name + "=" + mask_words({word.substr(name_end + 1)}).front());
    } else {
      masked.push_back(word);
    }
    previous = word;
  }
  return masked;
}

std::string mask_values(std::string text, const Variables& variables) {
  for (const auto& [name, value] : variables) {
    if (value.size() >= shortest_secret && is_secret_name(name))
      text = replace_all(text, value, mask);
  }
  return text;
}

}  // namespace

std::string mask_secrets(const std::string& text, const Variables& variables) {
  return join(mask_words(split(mask_values(text, variables), ' ')), " ");
}

std::string masked_command(const Strings& words, const Variables& variables) {
  Strings shown = words;
  for (std::string& word : shown) word = mask_values(word, variables);
  shown = mask_words(shown);
  for (std::string& word : shown) {
    if (word.empty() || word.find_first_of(" \t\n'\"\\$`|&;<>()") != std::string::npos)
      word = "'" + replace_all(word, "'", "'\\''") + "'";
  }
  return join(shown, " ");
}

}  // namespace benched::os
