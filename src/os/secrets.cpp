#include "benched/os/secrets.h"

#include <array>
#include <cctype>

#include "benched/os/git.h"

namespace benched::os {
namespace {

constexpr const char* mask_text = "***";

/// Shorter values, such as 1 or true, are switches, and would mask half of every line.
constexpr std::size_t shortest_secret = 5;

bool is_secret_name(const std::string& name) {
  const std::string lower = replace_all(to_lower(name), "author_", "");
  return std::ranges::any_of(std::array{"token", "key", "secret", "passw", "credential", "auth"},
                             [&](const char* part) { return has_substring(lower, part); });
}

constexpr std::string_view blanks = " \t\n\\";

bool is_name_letter(char letter) {
  return std::isalnum(letter & 0xFF) != 0 || letter == '_' || letter == '-';
}

/// Where the value starts that a name announces, as in `--token V`, `TOKEN=V` and `"token": V`.
std::size_t start_of_secret(const std::string& text, const std::string& name, std::size_t end) {
  const bool is_login = name == "-u" || name == "--user";
  if (!is_login && !is_secret_name(name)) return std::string::npos;
  const std::size_t sign = std::min(text.find_first_not_of("\"'", end), text.size());
  if (text[sign] == '=') return sign + 1;
  if (text[sign] == ':') return text.find_first_not_of(blanks, sign + 1);
  if (!name.starts_with('-') || !contains(blanks, text[end])) return std::string::npos;
  const std::size_t start = std::min(text.find_first_not_of(blanks, end), text.size());
  return !is_login || text.find(':', start) < text.find(' ', start) ? start : std::string::npos;
}

std::size_t end_of_secret(const std::string& text, const std::string& name, std::size_t start) {
  if (text[start] == '"' || text[start] == '\'')
    return std::min(text.find(text[start], start + 1), text.size() - 1) + 1;
  // That header has a scheme, a space and then the secret.
  const char* ends = to_lower(name).ends_with("authorization") ? "\n'\"" : " \t\n;&|'\"";
  return std::min(text.find_first_of(ends, start), text.size());
}

std::string mask_named_values(std::string text) {
  for (auto first = std::ranges::find_if(text, is_name_letter); first != text.end();) {
    const auto last = std::find_if_not(first, text.end(), is_name_letter);
    const std::string name(first, last);
    auto next = last - text.begin();
    // After a slash it is a folder, or a benchmark's parameter.
    const bool is_part_of_path = first != text.begin() && first[-1] == '/';
    if (const std::size_t start = start_of_secret(text, name, next);
        start < text.size() && !is_part_of_path) {
      text.replace(start, end_of_secret(text, name, start) - start, mask_text);
      next = static_cast<std::ptrdiff_t>(start);
    }
    first = std::find_if(text.begin() + next, text.end(), is_name_letter);
  }
  return text;
}

std::string mask_addresses(const std::string& text) {
  Strings words = split(text, ' ');
  for (std::string& word : words) {
    if (has_substring(word, "://")) word = without_credentials(word);
  }
  return join(words, " ");
}

std::string mask_values(std::string text, const Variables& variables) {
  for (const auto& [name, value] : variables) {
    if (value.size() >= shortest_secret && is_secret_name(name))
      text = replace_all(text, value, mask_text);
  }
  return text;
}

/// GITHUB_TOKEN and PGPASSWORD are. KEYBOARD, KEY_SIZE and TOKEN_FILE are not.
bool holds_secret(const std::string& name, const std::string& value) {
  const Strings words = split(to_upper(name), '_');
  const auto is_telling = [](const std::string& word) {
    return std::ranges::any_of(std::array{"TOKEN", "KEY", "KEYS", "SECRET", "SECRETS", "PASSWORD",
                                          "PASSWD", "PASSPHRASE", "CREDENTIALS"},
                               [&](const char* ending) { return word.ends_with(ending); });
  };
  const bool tells_of_it = contains(
      Strings{"FILE", "PATH", "DIR", "SIZE", "LENGTH", "COUNT", "TYPE", "NAME"}, words.back());
  const bool is_setting =
      contains(Strings{"false", "enabled", "disabled", "default"}, to_lower(value)) ||
      (parse_number(value) && value.size() < 8);
  return std::ranges::any_of(words, is_telling) && !tells_of_it && !is_setting &&
         value.size() >= shortest_secret;
}

}  // namespace

void Secrets::add(const Variables& variables) {
  constexpr std::size_t shortest_line = 16;
  for (const auto& [name, value] : variables) {
    if (!holds_secret(name, trim(value))) continue;
    values_.push_back(trim(value));
    // A private key may be shown a line at a time.
    for (const std::string& line : split_lines(value)) {
      if (trim(line).size() >= shortest_line && !contains(values_, trim(line)))
        values_.push_back(trim(line));
    }
  }
  std::ranges::sort(values_, std::greater(), &std::string::size);
}

std::string Secrets::mask(std::string text) const {
  for (const std::string& value : values_) {
    if (has_substring(text, value)) text = replace_all(text, value, mask_text);
  }
  return text;
}

bool Secrets::is_hidden_in(const std::string& text, const std::string& value) const {
  return has_substring(text, value) && !(is_spelled_out_ && is_spelled_out_(value));
}

std::string Secrets::mask_name(std::string name) const {
  for (const std::string& value : values_) {
    if (is_hidden_in(name, value)) name = replace_all(name, value, mask_text);
  }
  return name;
}

bool Secrets::are_in_file(const fs::path& file) const {
  std::error_code absent;
  const std::string content = any() && fs::is_regular_file(file, absent) ? read_or_empty(file) : "";
  return std::ranges::any_of(values_, [&](const auto& one) { return is_hidden_in(content, one); });
}

std::string without_password(std::string text) {
  for (std::size_t at = 0; (at = text.find("://", at)) != std::string::npos;) {
    const bool is_http = std::string_view(text).substr(0, at).ends_with("http") ||
                         std::string_view(text).substr(0, at).ends_with("https");
    at += 3;
    const std::string_view address =
        std::string_view(text).substr(at, text.find_first_of(" \t\n'\"", at) - at);
    // The last @, because people put passwords with a bare @ or / into addresses.
    const std::size_t end = address.rfind('@');
    const std::size_t colon = address.find(':');
    const std::size_t slash = address.find('/');
    const bool has_password =
        colon < end && colon < slash &&
        (end < slash || !parse_integer(address.substr(colon + 1, slash - colon - 1)));
    if (end == std::string::npos || (!has_password && (!is_http || slash < end))) continue;
    is_http ? text.erase(at, end + 1) : text.erase(at + colon, end - colon);
  }
  return text;
}

std::string mask_secrets(const std::string& text, const Variables& variables) {
  return mask_named_values(mask_addresses(mask_values(text, variables)));
}

std::string masked_command(const Strings& words, const Variables& variables) {
  Strings shown;
  for (const std::string& word : words) {
    // An option's value is all of its word, spaces too.
    const std::size_t equals = word.find('=');
    const bool has_own_value = word.starts_with('-') && equals != std::string::npos &&
                               is_secret_name(word.substr(0, equals));
    const std::string previous = shown.empty() ? "" : shown.back();
    const bool is_announced = previous.starts_with('-') &&
                              start_of_secret(join({previous, word}, " "), previous,
                                              previous.size()) != std::string::npos &&
                              !has_substring(previous, "=");
    if (is_announced || has_own_value) {
      shown.push_back((is_announced ? "" : word.substr(0, equals + 1)) + mask_text);
    } else {
      shown.push_back(mask_secrets(word, variables));
    }
  }
  for (std::string& word : shown) {
    if (word.empty() || word.find_first_of(" \t\n'\"\\$`|&;<>()") != std::string::npos)
      word = single_quoted(word);
  }
  return join(shown, " ");
}

}  // namespace benched::os
