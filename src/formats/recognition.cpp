#include "recognition.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "benched/formats/loose_json.h"
#include "readers.h"

namespace benched {
namespace {

constexpr std::string_view assigned_name = "window.BENCHMARK_DATA";

std::string_view after_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

bool describes_asv_results(const Field& document) {
  if (!document["version"].integer()) return false;
  if (document["machine"].json().is_string() || document["repo"].json().is_string()) return true;
  return std::ranges::any_of(document.json(), [](const Json& entry) {
    return entry.contains("param_names") || (entry.contains("code") && entry.contains("unit"));
  });
}

std::optional<FileFormat> recognize_json(std::string_view text) {
  // Google Benchmark's may be cut short and repeat its keys, so this goes before any parsing.
  const Strings keys = outer_keys(text);
  // In BMF, a benchmark may have any name.
  const bool may_be_bmf = !contains(keys, "context") && !contains(keys, "machine_info") &&
                          !contains(keys, "schema_version") && has_substring(text, "\"measures\"");
  if (may_be_bmf && is_bmf(Field(parse_loose_json(text)))) return FileFormat::bmf;
  if (contains(keys, "benchmarks[")) {
    return contains(keys, "machine_info") ? FileFormat::pytest_benchmark
                                          : FileFormat::google_benchmark;
  }
  if (!keys.empty() && keys.front() == "context" &&
      has_substring(text.substr(0, 200), "\"date\"")) {
    return FileFormat::google_benchmark;
  }
  const Json json = parse_loose_json(text);
  const Field document(json);
  if (contains(keys, "schema_version") && contains(keys, "runs["))
    return FileFormat::python_benched;
  if (contains(keys, "schema_version") && contains(keys, "run_id")) {
    const bool is_python = contains(keys, "exit_code") || contains(keys, "tool");
    return is_python ? FileFormat::python_benched : FileFormat::benched;
  }
  if (contains(keys, "commit_hash") && contains(keys, "results")) return FileFormat::asv;
  if (contains(keys, "results["))
    return is_nanobench(document) ? FileFormat::nanobench : FileFormat::hyperfine;
  if (contains(keys, "lastUpdate") && contains(keys, "entries")) {
    return FileFormat::github_action_benchmark;
  }
  if (is_action_entries(document)) return FileFormat::github_action_benchmark;
  if (describes_asv_results(document)) return std::nullopt;
  return is_bmf(document) ? FileFormat::bmf : FileFormat::flat_json;
}

/// Read as a table, such a file would be refused for a reason that misleads.
void refuse_text_before_json(std::string_view text) {
  std::size_t number = 0;
  for (const std::string& line : split_lines(text)) {
    ++number;
    const std::string start = trim(line);
    if (start == "{" || start == "[" || start.starts_with("{\"") || start.starts_with("[{"))
      throw input_error("JSON starts on line {}, after other text; remove that text", number);
  }
}

std::optional<FileFormat> recognize(std::string_view text) {
  if (after_space(text).empty())
    throw input_error("it is empty: nothing ran, or nothing was saved");
  if (without_assignment(text) != text) return FileFormat::github_action_benchmark;
  if (after_space(text).starts_with('<')) return FileFormat::catch2;
  if (starts_like_json(text)) return recognize_json(text);
  if (has_substring(text, "\"benchmarks\": [")) return FileFormat::google_benchmark;
  if (is_google_benchmark_csv(text)) return FileFormat::google_benchmark_csv;
  if (is_hyperfine_csv(text)) return FileFormat::hyperfine;
  if (is_nanobench_csv(text)) return FileFormat::nanobench;
  refuse_text_before_json(text);
  return FileFormat::flat_csv;
}

}  // namespace

std::optional<FileFormat> choose_format(std::string_view text, std::optional<FileFormat> wanted) {
  const auto found = recognize(text);
  if (!wanted || !found || found == wanted) return found;
  // The flat formats are only what is left over, so the wanted reader can say what is missing.
  if (found == FileFormat::flat_json && wanted == FileFormat::bmf) return wanted;
  if (wanted == FileFormat::flat_json && starts_like_json(text)) return found;
  if (found == FileFormat::google_benchmark_csv &&
      (wanted == FileFormat::google_benchmark || wanted == FileFormat::flat_csv))
    return found;
  if ((found == FileFormat::hyperfine || found == FileFormat::nanobench) &&
      wanted == FileFormat::flat_csv && !starts_like_json(text))
    return found;
  if (found == FileFormat::google_benchmark && wanted == FileFormat::pytest_benchmark &&
      has_substring(text, "\"stats\"")) {
    return wanted;
  }
  throw input_error("it is not in the format {}; it looks like {}", name_of(*wanted),
                    name_of(*found));
}

bool starts_like_json(std::string_view text) {
  return after_space(text).starts_with('{') || after_space(text).starts_with('[');
}

std::string_view without_assignment(std::string_view text) {
  if (!after_space(text).starts_with(assigned_name)) return text;
  text = after_space(after_space(text).substr(assigned_name.size()));
  if (text.starts_with('=')) text.remove_prefix(1);
  return text.substr(0, text.find_last_not_of("; \t\r\n") + 1);
}

}  // namespace benched
