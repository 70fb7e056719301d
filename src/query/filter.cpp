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

}  // namespace

bool Filter::accepts(const RunHeader& header) const {
  const auto is_machine = [&](const std::string& text) {
    return glob_match(text, header.machine.id) ||
           (text.size() >= 4 && header.machine.fingerprint.starts_with(text));
  };
  const auto is_toolchain = [&](const std::string& text) {
    return std::ranges::any_of(header.environment.executables, [&](const Executable& executable) {
      return matches_toolchain(text, executable);
    });
  };
  const auto is_subject = [&](const std::string& glob) {
    return glob_match(glob, header.subject.name);
  };
  const auto is_branch = [&](const std::string& glob) {
    return glob_match(glob, header.subject.branch) || glob_match(glob, header.suite.branch);
  };
  return none_or_any(machines, is_machine) && none_or_any(toolchains, is_toolchain) &&
         none_or_any(subjects, is_subject) && none_or_any(branches, is_branch);
}

bool Filter::is_empty() const {
  return machines.empty() && toolchains.empty() && subjects.empty() && branches.empty() &&
         statuses.empty() && !since && benchmarks.takes_everything();
}

Timestamp parse_since(const std::string& text, Timestamp current) {
  if (const auto time = parse_timestamp(trim(text))) return *time;
  const auto age = parse_quantity(text);
  constexpr double thousand_years = 3e10;
  if (!age || age->unit != "s" || age->value < 0 || age->value > thousand_years) {
    throw input_error("'{}' is neither a date such as 2026-01-31 nor an age such as 12h, 7d or 4w",
                      text);
  }
  return current - std::chrono::seconds(static_cast<std::int64_t>(age->value));
}

}  // namespace benched
