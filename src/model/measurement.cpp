#include "benched/model/measurement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benched/stats/summary.h"

namespace benched {
namespace {

/// Aggregates without their samples cannot be pooled exactly, so they are averaged.
void average_stats(Measure& total, double total_weight, const Measure& round, double weight) {
  for (const auto& [name, value] : round.stats) {
    const double share = weight / std::max(1.0, total_weight + weight);
    const auto earlier = total.stats.find(name);
    total.stats[name] = earlier ? std::lerp(*earlier, value, share) : value;
  }
}

void widen(Bounds& total, const Bounds& round) {
  total.lower = total.lower && round.lower ? std::min(total.lower, round.lower) : std::nullopt;
  total.upper = total.upper && round.upper ? std::max(total.upper, round.upper) : std::nullopt;
}

}  // namespace

std::optional<Counted> Measurement::counted(const std::string& measure) const {
  const auto found = measures.find(measure);
  return found != measures.end() ? found->second.counted : std::nullopt;
}

std::string Measurement::local_id() const {
  const std::string prefix = group + "::";
  return id.starts_with(prefix) ? id.substr(prefix.size()) : id;
}

std::optional<Value> Measurement::parameter(const std::string& key) const {
  const auto found = std::ranges::find(parameters, key, &Parameters::value_type::first);
  if (found != parameters.end()) return found->second;
  return key == "threads" ? std::optional<Value>(threads) : std::nullopt;
}

std::string registration_of(const Measurement& measurement) {
  std::string name = measurement.family;
  if (const auto type = measurement.parameter("type")) name += "<" + to_text(*type) + ">";
  if (const auto variant = measurement.parameter("variant")) name += "/" + to_text(*variant);
  return name;
}

std::vector<Parameters> combine(const std::vector<Parameters>& starts, const std::string& key,
                                const std::vector<Value>& values) {
  std::vector<Parameters> longer;
  for (const Parameters& start : starts) {
    for (const Value& value : values) longer.emplace_back(start).emplace_back(key, value);
  }
  return longer;
}

Value parse_value(const std::string& text) {
  if (const auto integer = parse_integer(text)) return *integer;
  const auto number = parse_number(text);
  // 3.10 may be a version, and another one than 3.1.
  const bool would_lose_zero = number && *number != std::trunc(*number) && text.ends_with('0') &&
                               text.find_first_of("eE") == std::string::npos;
  return number && !would_lose_zero ? Value(*number) : text;
}

std::string to_text(const Value& value) {
  return std::visit(
      []<class Held>(const Held& held) -> std::string {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return "null";
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

bool value_matches(const Value& value, const std::string& text) {
  return to_text(value) == text || to_text(value) == to_text(parse_value(text));
}

Measure blank_measure(const std::string& name) {
  static const std::map<std::string, Measure> known{
      {time_measure, {"s", Better::lower}},
      {cpu_time_measure, {"s", Better::lower}},
      {peak_memory_measure, {"B", Better::lower}},
      {"bytes_per_second", {"B/s", Better::higher}},
      {"items_per_second", {"items/s", Better::higher}},
      {"allocs_per_iter", {"", Better::lower}},
      {"max_bytes_used", {"B", Better::lower}},
      {"total_allocated_bytes", {"B", Better::lower}},
      {"net_heap_growth", {"B", Better::lower}}};
  const auto found = known.find(name);
  return found != known.end() ? found->second : Measure{};
}

Measure with_lone_value(Measure measure, double value) {
  measure.stats = {{lone_value, value}, {"median", value}, {"mean", value}};
  return measure;
}

void summarize(Measure& measure) {
  if (measure.samples.empty()) return;
  std::vector<double> finite = measure.samples;
  std::erase_if(finite, [](double sample) { return !std::isfinite(sample); });
  std::ranges::sort(finite);
  measure.stats["median"] = stats::median(finite);
  measure.stats["mean"] = stats::mean(finite);
  measure.stats["min"] = stats::quantile(finite, 0);
  measure.stats["max"] = stats::quantile(finite, 1);
  measure.stats["p95"] = stats::quantile(finite, 0.95);
  if (finite.size() > 1) measure.stats["stddev"] = stats::standard_deviation(finite);
  measure.stats.erase("cv");
}

Measurement without_readings(Measurement measurement) {
  measurement.measures.clear();
  measurement.iterations.clear();
  measurement.repetitions = 0;
  measurement.complexity.reset();
  return measurement;
}

void pool(Measures& total, std::int64_t repetitions, const Measurement& round) {
  for (const auto& [name, measure] : round.measures) {
    const auto [entry, is_new] = total.emplace(name, measure);
    if (is_new) continue;
    Measure& pooled = entry->second;
    average_stats(pooled, static_cast<double>(repetitions), measure,
                  static_cast<double>(round.repetitions));
    pooled.samples.insert(pooled.samples.end(), measure.samples.begin(), measure.samples.end());
    summarize(pooled);
    if (pooled.pairing && measure.pairing)
      std::ranges::copy(measure.pairing->indexes, std::back_inserter(pooled.pairing->indexes));
    if (pooled.bounds && measure.bounds) widen(*pooled.bounds, *measure.bounds);
  }
}

void add_round(Measurement& total, const Measurement& round) {
  if (total.ok()) {
    total.status = round.status;
    total.message = round.message;
  }
  total.exempt = total.exempt || round.exempt;
  if (!round.label.empty()) total.label = round.label;
  if (round.complexity) total.complexity = round.complexity;
  if (round.repetitions > 0) {
    total.threads = round.threads;
    total.parameters = round.parameters;
  }
  pool(total.measures, total.repetitions, round);
  total.iterations.insert(total.iterations.end(), round.iterations.begin(), round.iterations.end());
  total.repetitions += round.repetitions;
}

}  // namespace benched
