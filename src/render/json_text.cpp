#include "benched/render/json_text.h"

#include "benched/analysis/row_text.h"
#include "benched/model/json_values.h"
#include "function_json.h"

namespace benched {
namespace {

Json row_json(const Row& row) {
  Json json{
      {"id", row.id},
      {"metric", row.metric},
      {"unit", row.unit},
      {"base", or_null(row.base)},
      {"head", or_null(row.head)},
      {"ratio", or_null(row.ratio)},
      {"interval", row.interval ? Json{row.interval->low, row.interval->high} : Json()},
      {"gate_failed", row.gate_failed},
      {"verdict", name_of(row.verdict)},
  };
  if (row.evidence)
    json.update({{"evidence", name_of(*row.evidence)}, {"within_noise", row.within_noise}});
  if (row.rounds > 0) json["pairs"] = row.rounds;
  if (row.detectable) json["detectable"] = *row.detectable;
  if (row.undecided) json["undecided"] = true;
  if (row.accepted) json["accepted"] = true;
  if (!row.note.empty()) json["note"] = row.note;
  if (row.evidence == Evidence::placements)
    json.update({{"placements", row.rounds}, {"ratio_as_built", or_null(row.ratio_as_built)}});
  if (row.is_unplaced) json["caveat"] = unplaced_remark;
  if (row.instruction_ratio) json["instruction_ratio"] = *row.instruction_ratio;
  if (!row.functions.empty()) json["functions"] = functions_json(row.functions);
  if (!row.kind_of_change.empty()) json["kind_of_change"] = row.kind_of_change;
  if (!row.base_id.empty()) json["base_id"] = row.base_id;
  if (!row.base_id.empty() || !row.section.empty()) json["section"] = row.section;
  if (!row.label.empty()) json["label"] = row.label;
  if (row.base_label) json["base_label"] = *row.base_label;
  if (row.is_rechecked) json["rechecked"] = true;
  if (row.has_one_sample) json["one_sample"] = true;
  return json;
}

Json damage_json(const std::vector<Damage>& damage) {
  Json array = Json::array();
  for (const Damage& one : damage) array.push_back({{"file", one.file}, {"problem", one.problem}});
  return array;
}

}  // namespace

std::string render_json(const Run& run) { return printed(to_json(run)); }

std::string render_json(const std::vector<Run>& runs) {
  Json array = Json::array();
  for (const Run& run : runs) array.push_back(to_json(run));
  return printed(array);
}

std::string render_json(const std::vector<RunHeader>& headers) {
  Json array = Json::array();
  for (const RunHeader& header : headers) {
    array.push_back(to_json(header));
    if (!header.retracted.empty()) array.back()["retracted"] = header.retracted;
  }
  return printed(array);
}

std::string render_json(const std::vector<Measurement>& benchmarks) {
  Json array = Json::array();
  for (const Measurement& benchmark : benchmarks) {
    array.push_back({{"id", benchmark.id},
                     {"name", benchmark.name},
                     {"family", benchmark.family},
                     {"group", benchmark.group},
                     {"parameters", to_json(benchmark.parameters)}});
  }
  return printed(array);
}

std::string render_json(const std::vector<MeasureSummary>& measures) {
  Json array = Json::array();
  for (const MeasureSummary& measure : measures) {
    array.push_back({{"name", measure.name},
                     {"better", or_null(measure.better)},
                     {"aggregate", name_of(measure.aggregate)},
                     {"unit", measure.unit},
                     {"count", measure.count},
                     {"samples", measure.samples},
                     {"benchmarks", measure.benchmarks.size()},
                     {"latest", or_null(measure.latest)},
                     {"min", or_null(measure.min)},
                     {"max", or_null(measure.max)}});
  }
  return printed(array);
}

std::string render_import_json(const std::vector<RunHeader>& imported, std::size_t skipped,
                               const std::vector<Error>& failures, bool dry_run) {
  Json json{{"imported", imported.size()}, {"skipped", skipped},    {"failed", failures.size()},
            {"dry_run", dry_run},          {"runs", Json::array()}, {"errors", Json::array()}};
  for (const RunHeader& header : imported) json["runs"].push_back(header.run_id);
  for (const Error& failure : failures) json["errors"].push_back(failure.what());
  return printed(json);
}

std::string render_json(const Compaction& compaction, bool dry_run) {
  return printed({{"archived", compaction.documents},
                  {"merged_archives", compaction.merged_archives},
                  {"new_archives", compaction.new_archives},
                  {"bytes_before", compaction.bytes_before},
                  {"bytes_after", compaction.bytes_after},
                  {"dry_run", dry_run},
                  {"damaged", damage_json(compaction.damage)}});
}

std::string render_json(const Verification& verification) {
  return printed({{"runs", verification.runs},
                  {"documents", verification.documents},
                  {"archives", verification.archives},
                  {"damaged", damage_json(verification.damage)}});
}

std::string render_json(const Transfer& transfer) {
  return printed({{"copied", transfer.copied},
                  {"present", transfer.present},
                  {"failed", transfer.unreadable.size()}});
}

std::string render_message_json(const std::string& message) {
  return printed({{"message", message}});
}

std::string render_json(const Comparison& comparison) {
  const GateOutcome& gate = comparison.gate;
  Json json{{"passed", gate.passed()},
            {"failures", Json::array()},
            {"warnings", gate.warnings},
            {"base", comparison.base ? Json(comparison.base->run_id) : Json()},
            {"head", comparison.head.run_id},
            {"judged", gate.judged.size()},
            {"not_judged", Json::array()},
            {"bound", gate.judged.empty() ? Json() : Json(gate.bound.share)},
            {"geometric_mean", Json::object()},
            {"rows", Json::array()}};
  if (const std::string advice = advice_on(comparison); !advice.empty()) json["advice"] = advice;
  for (const Error& failure : gate.failures) json["failures"].push_back(failure.what());
  for (const auto& [id, reason] : gate.unjudged)
    json["not_judged"].push_back({{"id", id}, {"reason", reason}});
  for (const GeometricMean& mean : comparison.means) {
    json["geometric_mean"][mean.metric] = mean.ratio;
    if (mean.interval)
      json["geometric_mean_interval"][mean.metric] = {mean.interval->low, mean.interval->high};
  }
  for (const Row& row : comparison.rows) json["rows"].push_back(row_json(row));
  return printed(json);
}

}  // namespace benched
