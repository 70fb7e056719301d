#include "alias_rule.h"

#include <set>

#include "benched/base/text.h"
#include "benched/formats/benchmark_name.h"

namespace benched {
namespace {

/// Where parameters, or the suffix of a repeat, may begin.
constexpr std::string_view boundaries = "/<[#";

bool is_under(const std::string& name, const std::string& stem) {
  return name.starts_with(stem) && (name == stem || contains(boundaries, name[stem.size()]));
}

bool is_pytest_name(const std::string& name) { return has_substring(name, ".py::"); }

/// What each `*` stands for. `tried` keeps many stars from taking exponential time.
std::optional<Strings> captures_of(std::string_view pattern, std::string_view text,
                                   std::set<std::pair<std::size_t, std::size_t>>& tried) {
  const std::size_t star = pattern.find('*');
  if (star == std::string::npos) return pattern == text ? std::optional(Strings()) : std::nullopt;
  if (!text.starts_with(pattern.substr(0, star))) return std::nullopt;
  if (!tried.emplace(pattern.size(), text.size()).second) return std::nullopt;
  text.remove_prefix(star);
  for (std::size_t size = 1; size <= std::min(text.find('/'), text.size()); ++size) {
    auto rest = captures_of(pattern.substr(star + 1), text.substr(size), tried);
    if (!rest) continue;
    rest->emplace(rest->begin(), text.substr(0, size));
    return rest;
  }
  return std::nullopt;
}

std::optional<Strings> captures_of(std::string_view pattern, std::string_view text) {
  std::set<std::pair<std::size_t, std::size_t>> tried;
  return captures_of(pattern, text, tried);
}

/// A star after a type, within angle brackets, is a pointer's.
bool has_wildcard(const std::string& name) {
  return has_substring(name, "*") && !glob_match("*<*[A-Za-z0-9_ >]\\**>*", name);
}

/// Whether it goes as far as an argument, and so is a whole name and not a family's.
bool has_argument(const std::string& name) {
  return std::ranges::any_of(
      parse_benchmark_name(name, std::nullopt).parameters, [&](const auto& parameter) {
        const bool is_family = parameter.first == "type" || parameter.first == "variant";
        return !is_pytest_name(name) && (!is_family || has_substring(name, "/*"));
      });
}

/// Whether it also renames longer names, which have further parameters.
bool renames_longer(const AliasRule& rule, const std::string& rest) {
  if (rest.empty() || rest.starts_with('#')) return true;
  if (rule.key.ends_with('*') && rule.target.ends_with('*'))
    return std::ranges::count(rule.key, '/') == std::ranges::count(rule.target, '/');
  if (has_argument(rule.key) || has_argument(rule.target)) return false;
  // With BM_a = BM_a/fast, BM_a/slow is another benchmark and not a longer name.
  return !is_under(rule.target, rule.key) || has_argument("x" + rest.substr(0, rest.find('/', 1)));
}

/// For the longest start of `name` that it applies to.
std::optional<AliasMatch> match_name(const AliasRule& rule, const std::string& name) {
  const std::string_view fixed = std::string_view(rule.key).substr(0, rule.key.find('*'));
  if (!name.starts_with(fixed)) return std::nullopt;
  for (std::size_t end = name.size(); end != std::string::npos && end > 0;
       end = name.find_last_of(boundaries, end - 1)) {
    AliasMatch match{name.substr(0, end), rule.target, name.substr(end)};
    if (!has_wildcard(rule.key) && match.key != rule.key) continue;
    const auto captures = has_wildcard(rule.key) ? captures_of(rule.key, match.key) : Strings();
    if (!captures || !renames_longer(rule, match.rest)) continue;
    for (std::size_t at = 0; const std::string& capture : *captures) {
      at = match.target.find('*', at);
      if (at == std::string::npos) break;
      match.target.replace(at, 1, capture);
      at += capture.size();
    }
    return match;
  }
  return std::nullopt;
}

/// pytest writes parameters in brackets, and everything else as Google Benchmark does.
std::string rest_for_target(const AliasMatch& match, const Measurement& measurement) {
  if (match.rest.empty() || measurement.parameters.empty() ||
      match.rest.starts_with('[') == is_pytest_name(match.target)) {
    return match.rest;
  }
  if (!is_pytest_name(match.target)) return spell_parameters(measurement.parameters);
  Strings values;
  for (const auto& [key, value] : measurement.parameters) {
    const bool* flag = std::get_if<bool>(&value);
    values.push_back(flag == nullptr ? to_text(value) : Strings{"False", "True"}[*flag ? 1 : 0]);
  }
  return "[" + join(values, "-") + "]";
}

}  // namespace

std::optional<AliasMatch> AliasRule::match(const Measurement& measurement) const {
  std::optional<AliasMatch> found;
  // A bare wildcard must not swallow the executable's name.
  if (has_substring(key, "::") || !has_substring(key, "*")) {
    found = match_name(*this, measurement.id);
    if (!found) found = match_name(*this, measurement.group + "::" + measurement.name);
  }
  if (!found) found = match_name(*this, measurement.local_id());
  if (!found) found = match_name(*this, measurement.name);
  // A command line has its parameters in the middle.
  if (!found && key == measurement.family && !is_under(measurement.name, key))
    found = AliasMatch{key, target, spell_parameters(measurement.parameters)};
  if (!found) return std::nullopt;
  // BM_a = BM_a/fast must leave alone what is called so already.
  const bool is_done =
      is_under(found->target, found->key) && is_under(found->key + found->rest, found->target);
  const std::size_t scope = measurement.id.rfind("::" + measurement.name);
  // A bare name stays in its executable or file.
  if (!has_substring(key, "::") && !has_substring(target, "::") && scope != std::string::npos)
    found->target.insert(0, measurement.id, 0, scope + 2);
  // A bare key also matches its own target in another group.
  return is_done || found->target + found->rest == measurement.id ? std::nullopt : found;
}

void move_to(const AliasMatch& match, Measurement& measurement) {
  const std::string rest = rest_for_target(match, measurement);
  const bool is_pytest = is_pytest_name(match.target);
  const std::size_t scope = is_pytest ? match.target.rfind("::") : match.target.find("::");
  const std::string stem = match.target.substr(scope == std::string::npos ? 0 : scope + 2);
  if (measurement.executable.empty()) measurement.executable = measurement.group;
  if (!is_pytest)
    measurement.group = match.target.substr(0, scope == std::string::npos ? 0 : scope);
  if (measurement.executable == measurement.group) measurement.executable.clear();
  const bool is_repeat = !measurement.id.ends_with(measurement.name);
  measurement.id = match.target + rest;
  measurement.name = stem + rest.substr(0, is_repeat ? rest.rfind('#') : std::string::npos);
  const BenchmarkName parsed = parse_benchmark_name(stem, std::nullopt);
  measurement.family = parsed.family;
  if (!parsed.parameters.empty() || measurement.parameters.empty()) {
    measurement.parameters = parse_benchmark_name(measurement.name, std::nullopt).parameters;
  }
}

}  // namespace benched
