#include <algorithm>
#include <set>

#include "benched/analysis/comparison.h"
#include "benched/analysis/gate_checks.h"
#include "benched/analysis/missing.h"
#include "benched/analysis/unpaired.h"
#include "conclusion.h"
#include "judge.h"

namespace benched {
namespace {

/// The parameter that varies. `family` serves suites that give each variant a function of its own.
class Axis {
 public:
  Axis(const Run& run, const std::string& key)
      : key_(key),
        is_family_(key == "family" && std::ranges::none_of(run.measurements, [&](const auto& one) {
                     return one.parameter(key).has_value();
                   })) {}

  [[nodiscard]] std::optional<Value> value_of(const Measurement& measurement) const {
    if (is_family_) return measurement.family;
    return measurement.parameter(key_);
  }

  /// All that a measurement must share with its baseline.
  [[nodiscard]] std::string section_of(const Measurement& measurement) const {
    Strings parts;
    for (const auto& [name, value] : measurement.parameters) {
      if (name != key_) parts.push_back(name + "=" + to_text(value));
    }
    std::ranges::sort(parts);
    parts.insert(parts.begin(), measurement.group + (is_family_ ? "" : "::" + measurement.family));
    return join(parts, " ");
  }

 private:
  std::string key_;
  bool is_family_;
};

Error no_baseline(const Run& run, const Axis& axis, const std::string& key,
                  const std::string& text) {
  std::set<std::string> values;
  std::set<std::string> keys{"family"};
  for (const Measurement& measurement : run.measurements) {
    if (const auto value = axis.value_of(measurement)) values.insert(to_text(*value));
    for (const auto& parameter : measurement.parameters) keys.insert(parameter.first);
  }
  if (values.empty()) {
    return input_error("--baseline: no benchmark has the parameter '{}'; there are {}", key,
                       join_some({keys.begin(), keys.end()}, 12));
  }
  return input_error("--baseline: no benchmark has {}={}; its values are {}", key, text,
                     join_some({values.begin(), values.end()}, 12));
}

/// Shards may differ in their machine's name, so here only the facts count.
bool share_hardware(const RunHeader& run, const Measurement& one, const Measurement& other) {
  return run.machine_of(one).fingerprint == run.machine_of(other).fingerprint;
}

}  // namespace

Comparison compare_variants(const Run& run, const std::string& baseline, const Policy& policy) {
  const auto [key, text] = at_place("--baseline", [&] { return split_assignment(baseline); });
  const Axis axis(run, key);
  Comparison comparison{
      .base = run.header, .head = run.header, .baseline = baseline, .gate = {policy.is_gate()}};
  GateOutcome& gate = comparison.gate;
  require_success(gate, run);
  check_gate(gate, {&run}, policy);

  std::map<std::string, const Measurement*> baselines;
  std::vector<const Measurement*> variants;
  for (const Measurement& measurement : run.measurements) {
    const auto value = axis.value_of(measurement);
    if (!value) continue;
    if (!value_matches(*value, text)) {
      variants.push_back(&measurement);
      continue;
    }
    const auto [entry, is_new] = baselines.emplace(axis.section_of(measurement), &measurement);
    if (!is_new) {
      throw input_error("--baseline: both {} and {} could be the baseline; --exclude one",
                        entry->second->id, measurement.id);
    }
  }
  if (baselines.empty()) throw no_baseline(run, axis, key, text);

  const Estimator estimator = unpaired_estimator(run, run, {}, policy);
  Strings unmatched;
  Strings missing_items;
  Strings apart;
  for (const Measurement* variant : variants) {
    const auto found = baselines.find(axis.section_of(*variant));
    if (found == baselines.end()) {
      unmatched.push_back(variant->id);
      continue;
    }
    std::vector<Row> rows = judge(found->second, variant, policy, estimator);
    if (!run.header.shards.empty() && !share_hardware(run.header, *found->second, *variant)) {
      apart.push_back(variant->id);
      for (Row& row : rows) {
        if (!policy.allow_mismatch) mark_incompatible(row, "another machine");
      }
    }
    std::ranges::move(missing_metrics(*found->second, *variant, policy),
                      std::back_inserter(missing_items));
    for (Row& row : rows) {
      row.base_id = found->second->id;
      row.section = found->first;
      comparison.rows.push_back(std::move(row));
    }
  }
  if (!unmatched.empty())
    gate.warn(fmt::format("no {} to compare with: {}", baseline, join_some(unmatched)));
  if (!apart.empty()) {
    gate.refuse_unless(
        policy.allow_mismatch, ErrorKind::incompatible,
        "measured by a shard on other hardware than their baseline: " + join_some(apart),
        "--allow-mismatch compares them anyway");
  }
  check_missing(gate, missing_items, policy);
  conclude(comparison, policy);
  return comparison;
}

}  // namespace benched
