#include "benched/analysis/missing.h"

#include <cmath>
#include <ranges>
#include <set>

#include "benched/model/comparability.h"

namespace benched {
namespace {

std::string executable_title(const Measurement& measurement) {
  return "the executable " +
         (measurement.executable.empty() ? measurement.group : measurement.executable);
}

/// A benchmark of base under the id that it would have in head.
Measurement as_in_head(const Measurement& before, const RunHeader& base, const RunHeader& head) {
  return match_by_name(base, head) ? as_in_lone_executable(before, head) : before;
}

bool is_gated(const Measurement& before, const Policy& policy) {
  return std::ranges::any_of(policy.thresholds_for(before), [&](const Threshold& threshold) {
    return !before.ok() || before.measures.contains(threshold.metric.measure);
  });
}

/// Names the gated benchmarks that head has no result for, if they are over half of base's.
/// Otherwise empty.
std::string most_gated_benchmarks(const Run& head, const Matching& matching, const Policy& policy) {
  std::size_t gated = 0;
  Strings lost;
  const auto count = [&](const Measurement& before, const std::string& loss) {
    if (!is_gated(before, policy)) return;
    ++gated;
    if (!loss.empty() && !any_glob_matches(policy.accepted, before))
      lost.push_back(fmt::format("{} ({})", before.id, loss));
  };
  for (std::size_t i = 0; i < matching.in_base.size(); ++i) {
    const Measurement& after = head.measurements[i];
    if (matching.in_base[i] != nullptr)
      count(*matching.in_base[i], after.ok() ? "" : name_of(after.status));
  }
  for (const Measurement* before : matching.removed) count(*before, "removed");
  // One shard has too few for a share to mean anything.
  if (2 * lost.size() <= gated || head.header.is_single_shard()) return {};
  return fmt::format("{} of base's {}: {}", lost.size(), count_of(gated, "gated benchmark"),
                     join_some(lost));
}

/// The share of the longer text that the two have in common at their starts and ends.
double likeness(const std::string& one, const std::string& other) {
  const auto start = std::ranges::mismatch(one, other).in1 - one.begin();
  const auto end =
      std::ranges::mismatch(one | std::views::reverse, other | std::views::reverse).in1 -
      one.rbegin();
  const auto [shorter, longer] = std::minmax({std::ssize(one), std::ssize(other)});
  return static_cast<double>(std::min(start + end, shorter)) /
         static_cast<double>(std::max<std::ptrdiff_t>(longer, 1));
}

/// A score above 0.5 suggests that `before` was renamed to `after`.
double rename_score(const Measurement& before, const Measurement& after) {
  if (before.family == after.family) return 1 + likeness(before.id, after.id);
  return before.parameters == after.parameters ? likeness(before.family, after.family) : 0;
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
    // The gate names missing counts itself, with their reason.
    const bool is_uncounted = !after.uncounted.empty() && contains(count_measures, metric.measure);
    if (!was || !std::isfinite(was->value) || is_uncounted) continue;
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
  if (!missing_items.empty()) return missing_items;
  if (std::string most = most_gated_benchmarks(head, matching, policy); !most.empty())
    missing_items.push_back(std::move(most));
  return missing_items;
}

void check_missing(GateOutcome& gate, const Strings& missing_items, const Policy& policy) {
  if (missing_items.empty()) return;
  gate.refuse_unless(!gate.is_gate || policy.allow_missing, ErrorKind::incompatible,
                     "head is missing " + join_some(missing_items), "--allow-missing accepts that");
}

void suggest_aliases(GateOutcome& gate, const Run& head, const Matching& matching) {
  constexpr std::size_t most_tried = 100;
  std::vector<const Measurement*> added;
  for (std::size_t i = 0; i < matching.in_base.size(); ++i) {
    if (matching.in_base[i] == nullptr) added.push_back(&head.measurements[i]);
  }
  // If the gate is refused, and as many benchmarks came as went, even unlike names are worth a
  // guess.
  const bool is_refused =
      std::ranges::count(gate.failures, ErrorKind::incompatible, &Error::kind) > 0;
  const double least_score = is_refused && added.size() == matching.removed.size() ? -1 : 0.5;
  Strings aliases;
  for (const Measurement* before : matching.removed | std::views::take(most_tried)) {
    const auto score = [&](const Measurement* after) { return rename_score(*before, *after); };
    const auto best = std::ranges::max_element(added, {}, score);
    if (best == added.end() || score(*best) <= least_score) continue;
    const Measurement& after = **best;
    added.erase(best);
    const auto name = [&](const Measurement& one) {
      const bool renames_family =
          before->parameters == after.parameters && before->family != after.family;
      return renames_family && one.id.starts_with(one.group + "::" + one.family)
                 ? one.group + "::" + one.family
                 : one.id;
    };
    const std::string alias = fmt::format("{:?} = {:?}", name(*before), name(after));
    if (!contains(aliases, alias)) aliases.push_back(alias);
  }
  if (aliases.empty()) return;
  gate.warn(
      "if these were renamed, put them under [aliases.benchmarks] in benched.toml to have them "
      "judged:\n" +
      join(aliases, "\n"));
}

}  // namespace benched
