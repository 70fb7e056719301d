#include "placeholders.h"

#include "benched/config/shell_script.h"

namespace benched {
namespace {

/// `replacement` gets the parameter's position, and the text in front of the placeholder.
std::string replace_placeholders(const std::string& text, const Parameters& parameters,
                                 const auto& replacement) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto found = std::ranges::find_if(parameters, [&](const auto& parameter) {
      return text[at] == '{' &&
             text.compare(at + 1, parameter.first.size() + 1, parameter.first + "}") == 0;
    });
    if (found == parameters.end() || (at > 0 && text[at - 1] == '$')) {
      result += text[at];
    } else {
      result += replacement(found - parameters.begin(), std::string_view(text).substr(0, at));
      at += found->first.size() + 1;
    }
  }
  return result;
}

}  // namespace

std::string fill_in(const std::string& text, const Parameters& parameters) {
  return replace_placeholders(text, parameters, [&](std::size_t position, std::string_view) {
    return to_text(parameters[position].second);
  });
}

std::string fill_in_script(const std::string& script, const Parameters& parameters) {
  ScriptValues values;
  const auto reference = [&](std::size_t position, std::string_view before) {
    return values.reference(to_text(parameters[position].second), before);
  };
  return values.complete(replace_placeholders(script, parameters, reference));
}

Strings fill_in_words(Strings words, const Parameters& parameters) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    // A placeholder that is the whole script is meant as code, so its value is not quoted.
    const auto is_whole = [&](const auto& one) { return words[i] == "{" + one.first + "}"; };
    words[i] = is_script_word(words, i) && std::ranges::none_of(parameters, is_whole)
                   ? fill_in_script(words[i], parameters)
                   : fill_in(words[i], parameters);
  }
  return words;
}

}  // namespace benched
