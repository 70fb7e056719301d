#include "build_steps.h"

#include "benched/base/text.h"

namespace benched {
namespace {

/// From the program on. None unless it is one simple command, which leaves the shell as it was.
Strings words_of_step(const std::string& text) {
  const std::string line = trim(replace_all(text, "\\\n", " "));
  ShellWords step = read_words(line);
  if (step.open_quote != 0 || has_substring(line, "\n") ||
      step.operators.find_first_of(";&|<>()`#") != std::string::npos)
    return {};
  const auto program = std::ranges::find_if(
      step.words, [](const std::string& word) { return !has_substring(word, "="); });
  return {program, step.words.end()};
}

std::string word_after(const Strings& words, const char* option) {
  const auto found = std::ranges::find(words, option);
  return words.end() - found > 1 && !found[1].starts_with('-') ? found[1] : "";
}

}  // namespace

BuildSteps split_build_command(const std::string& command) {
  const std::size_t at = command.find("&&");
  if (at == std::string::npos) return {.build = command};
  const Strings first = words_of_step(command.substr(0, at));
  const Strings second = words_of_step(command.substr(at + 2));
  const auto is_other_mode = [](const std::string& word) {
    return contains(Strings{"-E", "-P", "--build", "--install", "--workflow"}, word);
  };
  const bool configures =
      first.size() > 1 && (first[0] == "cmake" ? std::ranges::none_of(first, is_other_mode)
                                               : first[0] == "meson" && first[1] == "setup");
  if (!configures || second.empty()) return {.build = command};
  return {command.substr(0, at), command.substr(at + 2),
          word_after(second, second[0] == "cmake" ? "--build" : "-C")};
}

}  // namespace benched
