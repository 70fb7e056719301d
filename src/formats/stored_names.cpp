#include "benched/formats/stored_names.h"

#include <ranges>

#include "benched/formats/benchmark_name.h"

namespace benched {
namespace {

/// 3.10 was stored as 3.1, and only the name still has its zero.
void restore_zeros(Value& value, const std::string& name) {
  constexpr const char* digits = "0123456789";
  const std::string text = to_text(value);
  Value restored = value;
  for (std::size_t at = name.find(text); at != std::string::npos; at = name.find(text, at + 1)) {
    if (at > 0 && contains(std::string_view(digits), name[at - 1])) continue;
    const std::string whole =
        name.substr(at, name.find_first_not_of(digits, at + text.size()) - at);
    if (whole == text) return;
    if (parse_number(whole) == parse_number(text)) restored = parse_value(whole);
  }
  value = restored;
}

/// A parameter was left out of the id wherever its value happened to be in the command.
void complete_hyperfine_id(Measurement& result) {
  if (result.id != result.name) return;
  std::string command = result.id;
  for (const auto& parameter : result.parameters | std::views::reverse) {
    const std::string ending = spell_parameters({parameter});
    if (command.ends_with(ending) && !has_substring(result.family, "{" + parameter.first + "}"))
      command.resize(command.size() - ending.size());
  }
  result.id = result.name = command + parameters_outside_command(result);
}

}  // namespace

void update_names(Run& run) {
  const bool is_hyperfine = run.header.provenance.source_format == "hyperfine";
  for (Measurement& measurement : run.measurements) {
    for (auto& [key, value] : measurement.parameters) {
      if (std::holds_alternative<double>(value)) restore_zeros(value, measurement.name);
    }
    if (is_hyperfine) complete_hyperfine_id(measurement);
  }
}

}  // namespace benched
