#include <pugixml.hpp>

#include "benched/base/unicode.h"
#include "benched/formats/catch2.h"

namespace benched {
namespace {

/// The source with spaces in place of its comments and of what is between quotes.
std::string only_code(std::string_view source) {
  std::string code(source);
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::string_view rest = source.substr(at);
    std::size_t length = 0;
    const auto through = [&](std::string_view end) {
      return std::min(rest.find(end, 2), rest.size()) + end.size();
    };
    if (rest.starts_with("//")) {
      length = through("\n");
    } else if (rest.starts_with("/*")) {
      length = through("*/");
    } else if (rest.starts_with("R\"")) {
      length = through(fmt::format("){}\"", rest.substr(2, rest.find('(') - 2)));
    } else if (rest.starts_with('"') ||
               (rest.starts_with('\'') && (at == 0 || std::isalnum(source[at - 1] & 0xFF) == 0))) {
      for (length = 1; length < rest.size() && rest[length] != rest[0];)
        length += rest[length] == '\\' ? 2 : 1;
      ++length;
    }
    if (length == 0) continue;
    length = std::min(length, rest.size());
    // The first quote stays, to tell a name from a comment that has it.
    std::fill_n(code.data() + at, length, ' ');
    if (rest.starts_with('"')) code[at] = '"';
    at += length - 1;
  }
  return code;
}

/// From the first brace after the macro's arguments to its match.
std::string_view body_after(std::string_view code, std::size_t name) {
  std::size_t start = name;
  for (int depth = 1; start < code.size() && depth > 0; ++start)
    depth += (code[start] == '(' ? 1 : 0) - (code[start] == ')' ? 1 : 0);
  start = code.find_first_not_of(" \t\r\n", start);
  if (start == std::string::npos || code[start] != '{') return {};
  std::size_t end = start + 1;
  for (int depth = 1; end < code.size() && depth > 0; ++end)
    depth += (code[end] == '{' ? 1 : 0) - (code[end] == '}' ? 1 : 0);
  return code.substr(start, end - start);
}

bool is_name_of_case(std::string_view code, std::size_t name) {
  const std::size_t open = code.rfind('(', name);
  if (open == std::string::npos || code[name] != '"') return false;
  const std::size_t line = code.rfind('\n', open) + 1;
  const std::string_view macro = code.substr(line, open - line);
  return has_substring(macro, "TEST_CASE") || has_substring(macro, "SCENARIO");
}

}  // namespace

std::vector<TestCase> read_test_cases(std::string_view listing) {
  std::vector<TestCase> cases;
  if (const std::size_t start = listing.find("<MatchingTests"); start != std::string::npos) {
    pugi::xml_document document;
    document.load_buffer(listing.data() + start, listing.size() - start);
    for (const pugi::xml_node& node : document.document_element().children("TestCase"))
      cases.push_back({node.child_value("Name"), node.child("SourceInfo").child_value("File")});
    return cases;
  }
  for (const std::string& line : split_lines(listing)) {
    const std::size_t place = line.rfind("\t@");
    if (place == std::string::npos) continue;
    const bool is_quoted = line.starts_with("\"#");
    cases.push_back({is_quoted ? line.substr(1, place - 2) : line.substr(0, place),
                     line.substr(place + 2, line.rfind(':') - place - 2)});
  }
  return cases;
}

bool has_benchmark(std::string_view source, const std::string& test_case) {
  const std::string code = only_code(source);
  // A scenario gets a prefix, and each type of a template one suffix or two.
  Strings names{test_case, replace_all(test_case, "Scenario: ", "")};
  for (int i = 0; i < 2; ++i) names.push_back(names.back().substr(0, names.back().rfind(" - ")));
  for (const std::string& name : names) {
    const std::string literal = fmt::format("\"{}\"", replace_all(name, "\"", "\\\""));
    for (std::size_t at = 0; (at = source.find(literal, at)) != std::string::npos; ++at) {
      if (!is_name_of_case(code, at)) continue;
      const std::string_view body = body_after(code, at);
      return has_substring(body, "BENCHMARK(") || has_substring(body, "BENCHMARK_ADVANCED(");
    }
  }
  return false;
}

}  // namespace benched
