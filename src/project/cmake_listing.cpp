#include "benched/project/cmake_listing.h"

namespace benched {

std::vector<Strings> cmake_calls(const std::string& listing, std::string_view command) {
  std::string code;
  for (const std::string& line : split_lines(listing))
    code += "\n" + line.substr(0, line.find('#'));
  const std::string lower = to_lower(code);
  std::vector<Strings> calls;
  for (std::size_t at = 0; (at = lower.find(command, at + 1)) != std::string::npos;) {
    const std::size_t open = lower.find_first_not_of(" \t", at + command.size());
    const char before = lower[at - 1];
    const bool is_call = open != std::string::npos && lower[open] == '(' && before != '_' &&
                         (before < 'a' || before > 'z');
    if (!is_call) continue;
    Strings arguments = split_words(code.substr(open + 1, code.find(')', open) - open - 1));
    if (!arguments.empty()) calls.push_back(std::move(arguments));
  }
  return calls;
}

}  // namespace benched
