#include "benched/query/run_reader.h"

#include <unordered_map>

#include "benched/base/error.h"
#include "benched/formats/stored_names.h"
#include "benched/store/masking.h"

namespace benched {
namespace {

/// Only a name that no program gave is.
bool is_free_text(const Measurement& measurement) {
  return measurement.group.empty() && measurement.executable.empty();
}

}  // namespace

MeasureCatalog catalog_of(const Config& config) {
  MeasureCatalog catalog;
  for (const auto& [name, measure] : config.measures) {
    catalog[name] = {find_enum<Better>(measure.better), measure.unit,
                     parse_enum<Statistic>(measure.aggregate)};
  }
  return catalog;
}

RunReader::RunReader(const Config& config)
    : aliases_(config),
      secrets_(config.secrets()),
      skip_messages_(config.skip_messages),
      catalog_(catalog_of(config)) {
  // Where the config has a spelling, that is the one.
  for (const auto& [name, target] : config.aliases.benchmarks) benchmarks_.unify(name);
  for (const auto& [name, traits] : catalog_) measures_.unify(name);
}

bool RunReader::learns_from(const Run& run) {
  return std::ranges::any_of(run.measurements, is_free_text);
}

Run RunReader::apply(Run run) {
  update_names(run);
  mark_skips(run, skip_messages_);
  mask_secrets(run, secrets_);
  if (aliases_.is_empty() && catalog_.empty() && !learns_from(run)) return run;
  std::unordered_map<std::string, std::string> stored_ids;
  for (Measurement& measurement : run.measurements) {
    const std::string stored_id = measurement.id;
    if (is_free_text(measurement)) unify_spellings(measurement);
    apply(measurement);
    if (const auto [other, is_new] = stored_ids.emplace(measurement.id, stored_id); !is_new) {
      throw input_error(
          "the aliases make both {} and {} of the run {} into {}; remove or narrow one",
          other->second, stored_id, run.header.title(), measurement.id);
    }
  }
  return run;
}

void RunReader::apply(Measurement& measurement) const {
  mask_secrets(measurement, secrets_);
  if (!aliases_.is_empty()) aliases_.apply(measurement);
  for (const auto& [name, traits] : catalog_) {
    const auto found = measurement.measures.find(name);
    if (found == measurement.measures.end()) continue;
    Measure& measure = found->second;
    if (traits.better) measure.better = traits.better;
    if (measure.unit.empty()) measure.unit = traits.unit.value_or("");
  }
}

void RunReader::unify_spellings(Measurement& measurement) {
  const std::string id = benchmarks_.unify(measurement.id);
  if (id != measurement.id) measurement.id = measurement.name = measurement.family = id;
  std::map<std::string, Measure> measures;
  for (auto& [name, measure] : measurement.measures) {
    const std::string unified = is_reserved_name(name) ? name : measures_.unify(name);
    measures[measures.contains(unified) ? name : unified] = std::move(measure);
  }
  measurement.measures = std::move(measures);
}

}  // namespace benched
