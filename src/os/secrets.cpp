#include "benched/os/secrets.h"

#include <array>
#include <cctype>

namespace benched::os {
namespace {

constexpr const char* mask_text = "***";

/// GITHUB_TOKEN, PGPASSWORD and --api-key are. KEYBOARD, KEY_SIZE and TOKEN_FILE are not.
bool is_secret_name(const std::string& name) {
  const Strings words = split(replace_all(to_upper(name), "-", "_"), '_');
  const auto means_secret = [](const std::string& word) {
    return std::ranges::any_of(
        std::array{"TOKEN", "KEY", "KEYS", "SECRET", "SECRETS", "PASSWORD", "PASSWD", "PASSPHRASE",
                   "CREDENTIAL", "CREDENTIALS", "AUTH", "AUTHORIZATION"},
        [&](const char* ending) { return word.ends_with(ending); });
  };
  const bool only_describes_it = contains(
      Strings{"FILE", "PATH", "DIR", "SOCK", "SIZE", "LENGTH", "COUNT", "TYPE", "METHOD", "NAME"},
      words.back());
  return std::ranges::any_of(words, means_secret) && !only_describes_it;
}

/// Masking a value such as 1 or true would spoil half of every line.
bool is_plain_setting(const std::string& value) {
  return value.size() < 5 || (parse_number(value) && value.size() < 8) ||
         contains(Strings{"false", "enabled", "disabled", "default"}, to_lower(value));
}

/// Where USER:PASSWORD@ ends in an address without its scheme, or 0. It takes the last @, because
/// people put passwords with a bare @ or / into addresses.
std::size_t login_size(std::string_view address) {
  const std::size_t at = address.rfind('@');
  const std::size_t colon = address.find(':');
  const std::size_t slash = address.find('/');
  if (at == std::string::npos) return 0;
  const bool has_password =
      colon < slash && !parse_integer(address.substr(colon + 1, slash - colon - 1));
  // Otherwise an @ after a slash is a part of the path.
  return has_password ? at + 1 : address.rfind('@', slash) + 1;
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

}  // namespace

void Secrets::add(const Variables& variables) {
  constexpr std::size_t shortest_line = 16;
  for (const auto& [name, value] : variables) {
    if (!is_secret_name(name) || is_plain_setting(trim(value))) continue;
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
    const std::size_t size = login_size(address);
    if (is_http) {
      text.erase(at, size);
    } else if (const std::size_t colon = address.find(':'); colon < size) {
      text.erase(at + colon, size - colon - 1);
    }
  }
  return text;
}

std::string without_credentials(const std::string& url) {
  const std::size_t scheme = url.find("://");
  const std::size_t start = scheme == std::string::npos ? 0 : scheme + 3;
  if (!has_substring(url, ":")) return url;
  const std::string place = url.substr(start + login_size(url.substr(start)));
  return url.substr(0, start) + place.substr(0, place.find_first_of("?#"));
}

std::string mask_secrets(const std::string& text, const Variables& variables) {
  return mask_named_values(mask_addresses(Secrets(variables).mask(text)));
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
