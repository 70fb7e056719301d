#include "benched/query/filter.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/units.h"

namespace benched {
namespace {

bool matches_toolchain(const std::string& wanted, const Executable& executable) {
  const std::string text = to_lower(trim(wanted));
  const std::size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  std::string name = text.substr(0, digits);
  name.erase(name.find_last_not_of(" -") + 1);
  if (name == "g++" || name == "gnu") name = "gcc";
  if (name == "clang++") name = "clang";
  const std::string version = text.substr(digits);
  return (name.empty() || name == executable.compiler) &&
         (version.empty() || (executable.compiler_version + ".").starts_with(version + "."));
}

bool accepts_site(const Filter& filter, const Machine& machine, const Environment& environment) {
  const auto is_machine = [&](const std::string& text) {
    return glob_match(text, machine.id) ||
           (text.size() >= 4 && machine.fingerprint.starts_with(text));
  };
  const auto is_toolchain = [&](const std::string& text) {
    return std::ranges::any_of(environment.executables, [&](const Executable& executable) {
      return matches_toolchain(text, executable);
    });
  };
  return none_or_any(filter.machines, is_machine) && none_or_any(filter.toolchains, is_toolchain);
}

}  // namespace

bool Filter::accepts(const RunHeader& header) const {
  const auto is_shard = [&](const Shard& shard) {
    return accepts_site(*this, shard.machine, shard.environment);
  };
  const auto is_subject = [&](const std::string& glob) {
    return glob_match(glob, header.subject.name);
  };
  const auto is_variant = [&](const std::string& glob) {
    return !header.variant().empty() && (glob == "all" || glob_match(glob, header.variant()));
  };
  const auto is_branch = [&](const std::string& glob) {
    return glob_match(glob, header.subject.branch) || glob_match(glob, header.suite.branch);
  };
  const auto has_label = [&](const std::string& key, const std::string& value) {
    const Labels::value_type label(key, value);
    return contains(header.suite.labels, label) || contains(header.subject.labels, label);
  };
  return (accepts_site(*this, header.machine, header.environment) ||
          std::ranges::any_of(header.shards, is_shard)) &&
         none_or_any(variants, is_variant) && none_or_any(subjects, is_subject) &&
         none_or_any(branches, is_branch) && each_key_holds(labels, has_label);
}

bool Filter::asks_of_header() const {
  return !machines.empty() || !toolchains.empty() || !variants.empty() || !subjects.empty() ||
         !branches.empty() || !labels.empty();
}

bool Filter::is_empty() const {
  return !asks_of_header() && statuses.empty() && !since && benchmarks.takes_everything();
}

Run Filter::narrowed(Run run) const {
  for (const Shard& shard : run.header.shards) {
    if (accepts_site(*this, shard.machine, shard.environment)) continue;
    std::erase_if(run.measurements,
                  [&](const Measurement& one) { return one.shard == shard.number; });
  }
  return benched::narrowed(std::move(run), benchmarks);
}

Timestamp parse_since(const std::string& text, Timestamp current) {
  if (const auto time = parse_timestamp(trim(text))) return *time;
  const auto age = parse_quantity(text);
  constexpr double thousand_years = 3e10;
  if (!age || !is_time(age->unit) || age->value < 0 || age->value > thousand_years) {
    throw input_error("'{}' is neither a date such as 2026-01-31 nor an age such as 12h, 7d or 4w",
                      text);
  }
  return current - std::chrono::seconds(static_cast<std::int64_t>(age->value));
}

}  // namespace benched
