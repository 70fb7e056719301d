#include "benched/analysis/policy.h"

#include <algorithm>

#include "benched/base/units.h"
#include "benched/query/run_reader.h"

namespace benched {
namespace {

void add_metric_once(std::vector<Metric>& metrics, const Metric& metric) {
  const auto is_same = [&](const Metric& known) { return known.same_quantity(metric); };
  if (std::ranges::none_of(metrics, is_same)) metrics.push_back(metric);
}

bool concerns(const Metric& metric, const Measurement& measurement, const Policy& policy) {
  return measurement.is_of_build ? measurement.measures.contains(metric.measure)
                                 : !contains(policy.build_measures, metric.measure);
}

/// A program may report its times under names of its own, and have no `time`. A percentage
/// threshold on `time` then applies to each of those measures, unless one has its own threshold.
void add_own_times(std::vector<Threshold>& thresholds, const Measurement& measurement) {
  if (measurement.measures.contains(time_measure) || measurement.is_of_build) return;
  const std::vector<Threshold> named = thresholds;
  for (const auto& [name, measure] : measurement.measures) {
    const bool may_be_time = (is_time(measure.unit) || measure.unit.empty()) &&
                             measure.better == Better::lower && !contains(count_measures, name);
    const auto is_of = [](const std::string& wanted) {
      return [wanted](const Threshold& one) { return one.metric.measure == wanted; };
    };
    if (!may_be_time || std::ranges::any_of(named, is_of(name))) continue;
    for (Threshold threshold : named) {
      if (!is_of(time_measure)(threshold) || !threshold.is_relative()) continue;
      threshold.metric.measure = name;
      threshold.metric.name = name + "." + name_of(threshold.metric.statistic);
      thresholds.push_back(std::move(threshold));
    }
  }
  if (thresholds.size() > named.size())
    std::erase_if(thresholds, [](const auto& one) { return one.metric.measure == time_measure; });
}

GateSettings configured_settings(const Config& config) {
  GateSettings settings{.fail_if = config.gate.fail_if};
  for (const GateRuleConfig& rule : config.gate.rules) {
    settings.rules.push_back({rule.benchmark, rule.fail_if});
  }
  if (!config.gate.confidence.empty()) {
    settings.confidence = at_place(config.place_of("gate.confidence"),
                                   [&] { return parse_confidence(config.gate.confidence); });
  }
  return settings;
}

}  // namespace

std::string Policy::thresholds_text() const {
  Strings texts;
  for (const Threshold& threshold : thresholds) add_once(texts, threshold.text);
  if (!rules.empty()) texts.push_back(count_of(rules.size(), "rule"));
  return join(texts, " and ");
}

bool Policy::is_gate() const {
  return !thresholds.empty() ||
         std::ranges::any_of(rules, [](const GateRule& rule) { return !rule.thresholds.empty(); });
}

void Policy::note_if_of_build(const Measurement& measurement) {
  if (!measurement.is_of_build) return;
  for (const auto& [name, measure] : measurement.measures) {
    if (!contains(build_measures, name)) build_measures.push_back(name);
  }
}

Strings Policy::named_measures() const {
  Strings measures;
  const auto add = [&](const std::vector<Threshold>& some) {
    for (const Threshold& threshold : some) measures.push_back(threshold.metric.measure);
  };
  // A gate that has only rules shows the median by default, but does not need it measured.
  if (!has_default_metrics || !is_gate()) {
    for (const Metric& metric : metrics) measures.push_back(metric.measure);
  }
  add(thresholds);
  for (const GateRule& rule : rules) add(rule.thresholds);
  return measures;
}

Strings Policy::named_counts() const {
  Strings counts = named_measures();
  std::erase_if(counts, [](const std::string& name) { return !contains(count_measures, name); });
  return counts;
}

bool Policy::names_only_counts() const { return named_counts() == named_measures(); }

bool Policy::ignores_machines() const {
  return std::ranges::all_of(named_measures(), [&](const std::string& name) {
    return contains(count_measures, name) ||
           (contains(build_measures, name) && name != build_time_measure);
  });
}

std::vector<Threshold> Policy::thresholds_for(const Measurement& measurement) const {
  std::vector<Threshold> own = rule_for(measurement);
  std::erase_if(own,
                [&](const Threshold& one) { return !concerns(one.metric, measurement, *this); });
  add_own_times(own, measurement);
  return own;
}

const std::vector<Threshold>& Policy::rule_for(const Measurement& measurement) const {
  static const std::vector<Threshold> none;
  if (measurement.exempt) return none;
  for (const GateRule& rule : rules) {
    if (glob_matches_benchmark(rule.glob, measurement)) return rule.thresholds;
  }
  return thresholds;
}

std::size_t Policy::intervals_of(const Measurement& measurement) const {
  const auto is_gated = [&](const Metric& one) { return gates(measurement, one); };
  return std::max<std::size_t>(std::ranges::count_if(metrics_for(measurement), is_gated), 1);
}

std::vector<Metric> Policy::metrics_for(const Measurement& measurement) const {
  std::vector<Metric> all = metrics;
  std::erase_if(all, [&](const Metric& one) { return !concerns(one, measurement, *this); });
  if (has_default_metrics && !measurement.measures.contains(time_measure)) {
    for (const auto& [name, measure] : measurement.measures)
      all.push_back(metric_of(name, catalog));
  }
  for (const Threshold& threshold : thresholds_for(measurement))
    add_metric_once(all, threshold.metric);
  if (shows_counts && measurement.counted(instructions_measure))
    add_metric_once(all, metric_of(instructions_measure, catalog));
  return all;
}

bool Policy::gates(const Measurement& measurement, const Metric& metric) const {
  return std::ranges::any_of(thresholds_for(measurement), [&](const Threshold& one) {
    return one.metric.same_quantity(metric);
  });
}

std::vector<Threshold> Policy::limits_for(const Measurement& measurement,
                                          const Metric& metric) const {
  std::vector<Threshold> limits = thresholds_for(measurement);
  std::erase_if(limits, [&](const Threshold& one) { return !one.metric.same_quantity(metric); });
  if (limits.empty()) limits.push_back(usual_threshold(metric));
  return limits;
}

ComparedMetric Policy::compared(const Measurement& base, const Measurement& head,
                                const Metric& metric, const Reading& base_reading) const {
  ComparedMetric result{&base, &head, metric, base_reading, limits_for(head, metric)};
  result.verdict_thresholds = result.thresholds;
  if (!thresholds_only) result.verdict_thresholds.push_back(usual_threshold(metric));
  return result;
}

GateSettings gate_settings(const Config& config, const GateFlags& flags,
                           const GateSettings* stored) {
  GateSettings settings = stored != nullptr ? *stored : configured_settings(config);
  if (stored != nullptr && settings.fail_if.empty() && settings.rules.empty()) {
    // A pair that was measured without a gate must not switch the config's off.
    const GateSettings configured = configured_settings(config);
    settings.fail_if = configured.fail_if;
    settings.rules = configured.rules;
  }
  if (!flags.metrics.empty()) settings.metrics = flags.metrics;
  settings.fail_inconclusive |= flags.fail_inconclusive;
  settings.allow_missing |= flags.allow_missing;
  settings.allow_mismatch |= flags.allow_mismatch;
  settings.shows_counts |= flags.shows_counts;
  if (flags.if_undecided) settings.allow_undecided = flags.if_undecided == GateAction::pass;
  Strings fail_if = flags.fail_if;
  if (fail_if.empty() && settings.fail_inconclusive && settings.fail_if.empty() &&
      settings.rules.empty()) {
    fail_if = {usual_threshold().text};
  }
  if (!fail_if.empty()) {
    settings.rules.clear();
    settings.fail_if.clear();
    for (const std::string& text : fail_if) {
      if (has_substring(text, ":") || flags.metrics.empty()) {
        settings.fail_if.push_back(text);
        continue;
      }
      for (const std::string& metric : flags.metrics)
        settings.fail_if.push_back(fmt::format("{}:{}", metric, text));
    }
  }
  settings.accept.insert(settings.accept.end(), flags.accept.begin(), flags.accept.end());
  settings.confidence = flags.confidence.value_or(settings.confidence);
  return settings;
}

Policy make_policy(const Config& config, const GateFlags& flags, const GateSettings* stored) {
  const GateSettings settings = gate_settings(config, flags, stored);
  const MeasureCatalog catalog = catalog_of(config);
  const Metric median = parse_metric("median", catalog);
  Policy policy{.metrics = {},
                .accepted = settings.accept,
                .confidence = settings.confidence,
                .significant = flags.significant || config.gate.significant == true,
                .fail_inconclusive = settings.fail_inconclusive,
                .allow_mismatch = settings.allow_mismatch,
                .allow_missing = settings.allow_missing,
                .allow_no_baseline = flags.if_no_baseline == GateAction::pass,
                .allow_undecided = settings.allow_undecided,
                .thresholds_only = flags.thresholds_only,
                .shows_counts = settings.shows_counts,
                .catalog = catalog};
  for (const std::string& text : settings.metrics) {
    add_metric_once(policy.metrics,
                    at_place("--metric", [&] { return parse_metric(text, catalog); }));
  }
  const auto parse_all = [&](const std::string& place, const Strings& texts) {
    std::vector<Threshold> thresholds;
    for (const std::string& text : texts) {
      thresholds.push_back(at_place(place, [&] { return parse_threshold(text, median, catalog); }));
    }
    return thresholds;
  };
  policy.thresholds = parse_all(
      flags.fail_if.empty() ? config.place_of("gate.fail_if") : "--fail-if", settings.fail_if);
  for (const GateSettings::Rule& rule : settings.rules) {
    policy.rules.push_back(
        {rule.benchmark, parse_all(config.place_of("gate.rules.fail_if"), rule.fail_if)});
  }
  if (policy.metrics.empty()) {
    for (const Threshold& threshold : policy.thresholds)
      add_metric_once(policy.metrics, threshold.metric);
  }
  policy.has_default_metrics = policy.metrics.empty();
  if (policy.has_default_metrics) policy.metrics.push_back(median);
  return policy;
}

double parse_confidence(const std::string& text) {
  const Quantity written = parse_quantity(text).value_or(Quantity{});
  const double confidence =
      written.unit == "%" || written.value > 1 ? written.value / 100 : written.value;
  if (confidence < 0.5 || confidence >= 1 || (!written.unit.empty() && written.unit != "%")) {
    throw input_error("'{}' is not a confidence from 50% to below 100%, such as 0.99 or 99%", text);
  }
  return confidence;
}

Error unknown_direction(const Metric& metric) {
  return input_error(
      "cannot gate on '{}' without knowing which way is better; in benched.toml write "
      "[measures.\"{}\"] and then better = \"lower\" or \"higher\"",
      metric.name, metric.measure);
}

}  // namespace benched
