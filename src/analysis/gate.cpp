#include "benched/analysis/gate.h"

namespace benched {

std::string GateOutcome::summary() const {
  if (!is_gate) return {};
  std::string counts = count_of(judged.size(), "benchmark") + " judged";
  const auto add = [&](std::size_t count, const char* what) {
    if (count > 0) counts += fmt::format(", {} {}", count, what);
  };
  add(failed.size(), "failed");
  add(accepted.size(), "accepted");
  add(inconclusive, "inconclusive");
  if (!failed.empty()) return "Gate failed: " + counts;
  if (!passed()) return "Gate not passed: " + counts;
  return (has_baseline ? "Gate passed: " : "Gate passed without a baseline: ") + counts;
}

std::vector<Error> GateOutcome::problems() const {
  std::vector<Error> others = failures;
  std::erase_if(others, [](const Error& one) { return one.kind() == ErrorKind::gate; });
  return others;
}

std::string GateOutcome::describe_unjudged() const {
  Strings parts;
  for (const auto& [id, reason] : unjudged) parts.push_back(fmt::format("{} ({})", id, reason));
  return "not judged: " + join_some(parts);
}

void GateOutcome::warn(const std::string& message) {
  if (!contains(warnings, message)) warnings.push_back(message);
}

void GateOutcome::refuse_unless(bool is_allowed, ErrorKind kind, const std::string& message,
                                const std::string& remedy) {
  if (is_allowed) {
    warn(message);
  } else {
    failures.emplace_back(kind, join_known({message, remedy}, "\n"));
  }
}

void GateOutcome::add_earlier_warnings(Strings earlier) {
  for (const std::string& message : std::exchange(warnings, std::move(earlier))) warn(message);
}

}  // namespace benched
