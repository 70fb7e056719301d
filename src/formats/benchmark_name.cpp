#include "benched/formats/benchmark_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "benched/base/unicode.h"

namespace benched {
namespace {

/// Splits at slashes outside template arguments and quotes, unless those never close.
Strings split_parts(const std::string& name) {
  Strings parts(1);
  int depth = 0;
  bool quoted = false;
  for (const char letter : name) {
    if (letter == '"') quoted = !quoted;
    if (!quoted && letter == '<') ++depth;
    if (!quoted && letter == '>' && depth > 0) --depth;
    if (letter == '/' && !quoted && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return quoted || depth > 0 ? split(name, '/') : parts;
}

/// The library writes them in a fixed order, so they are read from the right, each at most once.
Strings take_modifiers(Strings& parts, std::optional<std::int64_t> threads) {
  Strings modifiers;
  const auto take = [&](const std::string& glob) {
    if (parts.size() < 2 || !glob_match(glob, parts.back())) return false;
    modifiers.insert(modifiers.begin(), parts.back());
    parts.pop_back();
    return true;
  };
  take(threads ? fmt::format("threads:{}", *threads) : "threads:[0-9]*");
  if (!take("manual_time")) take("real_time");
  for (const char* glob : {"process_time", "repeats:[0-9]*", "iterations:[0-9]*",
                           "min_warmup_time:[0-9]*[.,]*", "min_time:[0-9]*[.,]*"}) {
    take(glob);
  }
  return modifiers;
}

/// `rows:2` or `algo=fast`
std::optional<std::pair<std::string, Value>> named_parameter(const std::string& part) {
  if (part.starts_with('"')) return std::nullopt;
  const std::size_t colon = part.rfind(':');
  const bool has_label = colon != std::string::npos && colon > 0;
  std::size_t at = part.find_first_of("=<");
  if (at != std::string::npos && part[at] == '<') at = std::string::npos;
  if (has_label && parse_integer(part.substr(colon + 1))) at = colon;
  if (at == std::string::npos && has_label && !has_substring(part, "::")) at = part.find(':');
  if (at == std::string::npos || at == 0) return std::nullopt;
  return std::pair(part.substr(0, at), parse_value(part.substr(at + 1)));
}

std::string unquoted(const std::string& text) {
  const bool quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

bool is_unnamed(const std::string& key) { return key == "variant" || glob_match("arg[0-9]*", key); }

bool spells(const std::string& part, const std::string& key, const Value& value) {
  if (is_unnamed(key)) return value_matches(value, unquoted(part));
  return part.starts_with(key + ":") || part.starts_with(key + "=");
}

}  // namespace

std::string UniqueNames::next(const std::string& name) {
  const auto [entry, is_new] = taken_.emplace(name, 1);
  if (is_new) return name;
  for (int& number = entry->second;;) {
    std::string candidate = fmt::format("{}#{}", name, ++number);
    if (taken_.emplace(candidate, 1).second) return candidate;
  }
}

std::string spell_parameters(const Parameters& parameters) {
  std::string text;
  for (const auto& [key, value] : parameters) {
    text += '/';
    if (!is_unnamed(key)) text += key + (std::holds_alternative<std::int64_t>(value) ? ':' : '=');
    text += to_text(value);
  }
  return text;
}

std::string respell_parameters(const std::string& name, const Parameters& parameters,
                               const Parameters& renamed) {
  Strings parts = split_parts(name);
  std::vector<bool> is_taken(parts.size());
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const auto& [key, value] = parameters[at];
    for (std::size_t i = 1; i < parts.size(); ++i) {
      if (is_taken[i] || !spells(parts[i], key, value)) continue;
      is_taken[i] = true;
      if (renamed[at].first != key) parts[i] = spell_parameters({renamed[at]}).substr(1);
      break;
    }
  }
  return join(parts, "/");
}

BenchmarkName parse_benchmark_name(const std::string& name, std::optional<std::int64_t> threads) {
  Strings parts = split_parts(name);
  BenchmarkName parsed{.modifiers = take_modifiers(parts, threads)};
  const bool threaded =
      !parsed.modifiers.empty() && parsed.modifiers.back().starts_with("threads:");
  UniqueNames keys;
  if (threaded) keys.next("threads");
  const auto add = [&](const std::string& key, Value value) {
    const std::string free = keys.next(key);
    if (free != key) parsed.repeated.push_back(key);
    parsed.parameters.emplace_back(free, std::move(value));
  };

  const std::string& base = parts.front();
  const std::size_t bracket = base.ends_with('>') ? base.find('<') : std::string::npos;
  parsed.family = bracket == 0 ? base : base.substr(0, bracket);
  if (parsed.family != base) {
    add("type", parse_value(base.substr(bracket + 1, base.size() - bracket - 2)));
  }

  Strings variant;
  Parameters arguments;
  int position = 0;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (parse_number(parts[i])) {
      arguments.emplace_back(fmt::format("arg{}", position++), parse_value(parts[i]));
    } else if (auto named = named_parameter(parts[i])) {
      // Labelled integers count too, so that argN is what state.range(N) returns.
      if (glob_match("*:*[0-9]", parts[i]) && !has_substring(parts[i], "=")) ++position;
      arguments.push_back(std::move(*named));
    } else {
      variant.push_back(unquoted(parts[i]));
    }
  }
  if (!variant.empty()) add("variant", join(variant, "/"));
  for (auto& [key, value] : arguments) add(key, std::move(value));
  if (threaded) {
    parsed.parameters.emplace_back("threads", parse_value(split(parsed.modifiers.back(), ':')[1]));
  }
  return parsed;
}

Measurement MeasurementNamer::next(const std::string& name, std::optional<std::int64_t> threads) {
  Measurement measurement{.name = valid_utf8(name), .group = valid_utf8(group_)};
  const std::string local_id = ids_.next(measurement.name);
  measurement.id = measurement.group + "::" + local_id;
  if (local_id == measurement.name + "#2") {
    sink_->warn(fmt::format("duplicate benchmark name: a repeat is kept as {}; give each its own",
                            measurement.id));
  }
  BenchmarkName parsed = parse_benchmark_name(measurement.name, threads);
  for (const std::string& key : std::set(parsed.repeated.begin(), parsed.repeated.end())) {
    sink_->warn(fmt::format("{} has two parameters named '{}'; the repeat is kept as '{}#2'",
                            parsed.family, key, key));
  }
  measurement.family = std::move(parsed.family);
  measurement.parameters = std::move(parsed.parameters);
  measurement.threads = threads.value_or(1);
  return measurement;
}

}  // namespace benched
