#include "benched/measure/library_flags.h"

#include "benched/base/error.h"
#include "benched/base/units.h"
#include "benched/model/selection.h"

namespace benched {
namespace {

/// Returns whether the executable should get the flag as it is.
bool take_flag(const std::string& name, const std::optional<std::string>& value,
               LibraryFlags& flags) {
  if (name == "--benchmark_out" || name == "--benchmark_out_format") {
    throw input_error("benched reads that file itself; for JSON use --format json");
  }
  if (name == "--benchmark_list_tests") throw input_error("use `benched list` instead");
  if (name == "--benchmark_enable_random_interleaving") flags.interleaved = value != "false";
  // This flag would drop the samples, and hide a repetition that fails.
  if (name == "--benchmark_report_aggregates_only") return false;
  const bool needs_value = name == "--benchmark_filter" || name == "--benchmark_min_time" ||
                           name == "--benchmark_repetitions";
  if (!needs_value) return true;
  if (!value) throw input_error("its value must be attached with =, as in {}=VALUE", name);
  if (name == "--benchmark_filter") {
    library_filter_accepts(*value, "");
    flags.filter = *value;
  } else if (name == "--benchmark_min_time") {
    flags.min_time = parse_min_time(*value);
  } else {
    flags.repetitions = parse_integer(*value);
    if (flags.repetitions.value_or(0) < 1) throw input_error("'{}' is not 1 or more", *value);
  }
  return name == "--benchmark_repetitions";
}

}  // namespace

Strings library_flag_names() {
  Strings names = split_words(
      "filter list_tests min_time min_warmup_time repetitions dry_run enable_random_interleaving "
      "report_aggregates_only display_aggregates_only format out out_format color counters_tabular "
      "perf_counters context time_unit");
  for (std::string& name : names) name.insert(0, "--benchmark_");
  return names;
}

std::string suggest_library_flag(const Strings& arguments) {
  const Strings known = library_flag_names();
  for (const std::string& argument : arguments) {
    const std::string name = argument.substr(0, argument.find('='));
    if (name.starts_with("--benchmark_") && !contains(known, name))
      return did_you_mean(name, known);
  }
  return {};
}

LibraryFlags parse_library_flags(const Strings& arguments) {
  LibraryFlags flags;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    const std::string name = argument.substr(0, equals);
    const auto value =
        equals == std::string::npos ? std::nullopt : std::optional(argument.substr(equals + 1));
    if (at_place(name, [&] { return take_flag(name, value, flags); })) {
      flags.others.push_back(argument);
    }
  }
  return flags;
}

std::string parse_min_time(const std::string& text) {
  if (text.ends_with('x') && parse_integer(text.substr(0, text.size() - 1)) > 0) return text;
  if (text == "0" || text == "0s") return "0";
  return fmt::format("{}", parse_duration(text));
}

std::string exact_filter(const Strings& names) {
  // libstdc++ rejects a backslash before any other character.
  constexpr std::string_view special = ".[\\()*+?{|^$";
  std::string pattern = "^(";
  for (const std::string& name : names) {
    if (&name != names.data()) pattern += '|';
    for (const char letter : name) {
      if (contains(special, letter)) pattern += '\\';
      pattern += letter;
    }
  }
  return pattern + ")$";
}

std::size_t names_per_filter(const Strings& names) {
  // std::regex compiles by recursion, and gives up on long patterns.
  constexpr std::size_t longest_filter = 16000;
  std::size_t count = 1;
  for (std::size_t size = 0; count < names.size(); ++count) {
    size += names[count].size() + 1;
    if (size > longest_filter) break;
  }
  return count;
}

}  // namespace benched
