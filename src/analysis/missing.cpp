#include "benched/analysis/missing.h"

#include <cmath>
#include <set>

#include "benched/model/comparability.h"

namespace benched {
namespace {

std::string executable_title(const Measurement& measurement) {
  return "the executable " +
         (measurement.executable.empty() ? measurement.group : measurement.executable);
}

/// A benchmark of base under the id that it would have in head, without its readings.
Measurement as_in_head(const Measurement& before, const RunHeader& base, const RunHeader& head) {
  Measurement moved{before.id, before.name, before.family, before.group, before.parameters};
  moved.executable = before.executable;
  // A command is its own executable, and no other command stands in for it.
  if (!match_by_name(base, head) || before.group == command_group) return moved;
  moved.group = head.environment.executables.front().name;
  moved.id = moved.group + "::" + before.local_id();
  return moved;
}

}  // namespace

Matching::Matching(const Run& base, const Run& head) : in_base(counterparts(base, head)) {
  const std::set<const Measurement*> matched(in_base.begin(), in_base.end());
  for (const Measurement& before : base.measurements) {
    if (!matched.contains(&before) &&
        !head.header.left_out(as_in_head(before, base.header, head.header)))
      removed.push_back(&before);
  }
}

Strings missing_metrics(const Measurement& before, const Measurement& after, const Policy& policy) {
  Strings lost;
  if (!before.ok() || !after.ok()) return lost;
  for (const Metric& metric : policy.metrics_for(after)) {
    const auto was = policy.gates(after, metric) ? read_metric(before, metric) : std::nullopt;
    if (!was || !std::isfinite(was->value)) continue;
    const auto is = read_metric(after, metric);
    if (!is || !std::isfinite(is->value)) {
      lost.push_back(fmt::format("{} of {}", metric.name, after.id));
    } else if (is->unit != was->unit) {
      lost.push_back(fmt::format("{} of {} in '{}'", metric.name, after.id, was->unit));
    }
  }
  return lost;
}

Strings missing_from_head(const Run& base, const Run& head, const Matching& matching,
                          const Policy& policy) {
  Strings missing_items;
  const std::vector<const Measurement*>& matches = matching.in_base;
  std::map<std::string, bool> skips_all;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == nullptr || !matches[i]->ok()) continue;
    const Measurement& after = head.measurements[i];
    skips_all.emplace(executable_title(after), true).first->second &=
        after.status == MeasurementStatus::skipped;
    std::ranges::move(missing_metrics(*matches[i], after, policy),
                      std::back_inserter(missing_items));
  }
  for (const Measurement* before : matching.removed) {
    const Measurement missing = as_in_head(*before, base.header, head.header);
    const Executable* executable = head.header.environment.find(missing);
    if ((executable == nullptr || executable->listed == 0) &&
        !contains(missing_items, executable_title(missing)))
      missing_items.push_back(executable_title(missing));
  }
  for (const auto& [title, skips] : skips_all) {
    if (skips) missing_items.push_back(title + ", which skips everything");
  }
  return missing_items;
}

void check_missing(GateOutcome& gate, const Strings& missing_items, const Policy& policy) {
  if (missing_items.empty()) return;
  gate.refuse_unless(!gate.is_gate || policy.allow_missing, ErrorKind::incompatible,
                     "head is missing " + join_some(missing_items), "--allow-missing accepts that");
}

}  // namespace benched
