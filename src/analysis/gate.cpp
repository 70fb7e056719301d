#include "benched/analysis/gate.h"

#include <cmath>

namespace benched {

std::string Bound::text(const char* subject) const {
  // Rounded up, or it would not be a bound.
  const double percent = std::ceil(share * 1000 - 1e-6) / 10;
  return fmt::format("{} is {}{}{}{}", subject,
                     percent > 0 ? fmt::format("more than {:.1f}% ", percent) : "",
                     is_of_times ? "slower" : "worse", has_intervals ? "" : ", noise aside",
                     has_gaps ? ", except where the environment changed" : "");
}

void Bound::widen(const Bound& other) {
  *this = {std::max(share, other.share), is_of_times && other.is_of_times,
           has_intervals && other.has_intervals, has_gaps || other.has_gaps};
}

std::string GateOutcome::summary() const {
  if (!is_gate) return {};
  std::string counts =
      join_known({count_of(judged.size(), "benchmark") + " judged", thresholds}, " against ");
  // A benchmark with several rows counts for the worst of them.
  std::set<std::string> counted;
  const auto add = [&](const std::set<std::string>& ids, const char* what) {
    const std::size_t before = counted.size();
    counted.insert(ids.begin(), ids.end());
    if (counted.size() > before) counts += fmt::format(", {} {}", counted.size() - before, what);
  };
  add(failed, "failed");
  add(undecided, "undecided");
  add(accepted, "accepted");
  add(tolerated, "regressed by less");
  if (!unjudged.empty()) counts += fmt::format(", {} not compared", unjudged.size());
  if (!failed.empty()) return "Gate failed: " + counts;
  if (!passed()) return (problems().empty() ? "Gate undecided: " : "Gate not passed: ") + counts;
  if (!has_baseline) return "Gate passed without a baseline: " + counts;
  const bool has_bound = judged.size() > accepted.size() && std::isfinite(bound.share);
  return "Gate passed: " + counts +
         (has_bound ? "; " + bound.text(accepted.empty() ? "nothing" : "nothing else") : "");
}

std::vector<Error> GateOutcome::problems() const {
  std::vector<Error> others = failures;
  std::erase_if(others, [](const Error& one) { return one.kind() >= ErrorKind::gate; });
  return others;
}

std::string GateOutcome::describe(const std::vector<Unjudged>& benchmarks) {
  Strings parts;
  for (const auto& [id, reason] : benchmarks) parts.push_back(fmt::format("{} ({})", id, reason));
  return "not compared: " + join_some(parts);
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

void GateOutcome::add_earlier_warnings(Strings earlier, const os::Secrets& secrets) {
  std::ranges::move(std::exchange(warnings, {}), std::back_inserter(earlier));
  for (const std::string& message : earlier) warn(secrets.mask(message));
}

}  // namespace benched
