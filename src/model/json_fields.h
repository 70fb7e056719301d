#pragma once

#include <concepts>
#include <type_traits>

#include "benched/model/fingerprint.h"
#include "benched/model/run.h"

/// The keys of the run document, listed once for both reading and writing. `required` must be there
/// when reading, `always` is written even when empty, `if_set` is written only when it is not, and
/// `derived` is written for other tools and never read.
namespace benched {

template <class Object, class Type>
concept Either = std::same_as<std::remove_const_t<Object>, Type>;

void fields(auto& key, Either<Bounds> auto& bounds) {
  key.always("lower", bounds.lower);
  key.always("upper", bounds.upper);
}

void fields(auto& key, Either<Pairing> auto& pairing) {
  key.required("schedule", pairing.schedule);
  key.required("indexes", pairing.indexes);
  key.required("stages", pairing.stages);
}

void fields(auto& key, Either<Measure> auto& measure) {
  key.required("unit", measure.unit);
  key.always("better", measure.better);
  key.required("samples", measure.samples);
  key.required("stats", measure.stats);
  key.if_set("bounds", measure.bounds);
  key.if_set("pairing", measure.pairing);
  key.if_set("counted", measure.counted);
}

void fields(auto& key, Either<Complexity> auto& complexity) {
  key.required("big_o", complexity.big_o);
  key.required("real_coefficient", complexity.real_coefficient);
  key.required("cpu_coefficient", complexity.cpu_coefficient);
  key.always("rms", complexity.rms);
}

void fields(auto& key, Either<FunctionCost> auto& cost) {
  key.required("own", cost.own);
  key.required("inclusive", cost.inclusive);
  key.required("calls", cost.calls);
  key.required("allocations", cost.allocations);
  key.if_set("waiting", cost.waiting);
}

void fields(auto& key, Either<FunctionChange> auto& function) {
  key.required("name", function.name);
  key.if_set("source", function.place);
  key.required("base", function.base);
  key.required("head", function.head);
  key.if_set("remark", function.remark);
  key.if_set("margin", function.margin);
  key.if_set("blamed", function.is_blamed);
  key.if_set("local_to", function.local_to);
}

void fields(auto& key, Either<Cause> auto& cause) {
  key.required("instruction_ratio", cause.instruction_ratio);
  key.required("functions", cause.functions);
}

void fields(auto& key, Either<TimeCause> auto& cause) {
  key.required("kind", cause.kind);
  key.required("functions", cause.functions);
}

void fields(auto& key, Either<Recheck> auto& recheck) {
  key.required("against", recheck.against);
  key.if_set("base", recheck.base);
  key.if_set("head", recheck.head);
  key.always("intervals", recheck.intervals);
  key.if_set("repeats", recheck.repeats);
  key.if_set("noise", recheck.noise);
}

void fields(auto& key, Either<Measurement> auto& measurement) {
  key.required("id", measurement.id);
  key.required("name", measurement.name);
  key.required("family", measurement.family);
  key.required("group", measurement.group);
  key.required("parameters", measurement.parameters);
  key.required("status", measurement.status);
  key.if_set("executable", measurement.executable);
  key.if_set("exempt", measurement.exempt);
  key.if_set("shard", measurement.shard);
  key.if_set("message", measurement.message);
  key.if_set("label", measurement.label);
  key.if_set("uncounted", measurement.uncounted);
  key.always("threads", measurement.threads);
  key.always("repetitions", measurement.repetitions);
  key.always("iterations", measurement.iterations);
  key.if_set("complexity", measurement.complexity);
  key.required("measures", measurement.measures);
  key.if_set("placed", measurement.placed);
  key.if_set("unplaced", measurement.unplaced);
  key.if_set("cause", measurement.cause);
  key.if_set("time_cause", measurement.time_cause);
  key.if_set("inputs", measurement.inputs);
  key.if_set("rechecks", measurement.rechecks);
}

void fields(auto& key, Either<Timeline> auto& timeline) {
  key.required("measurement", timeline.measurement);
  key.required("name", timeline.name);
  key.required("unit", timeline.unit);
  key.required("seconds", timeline.seconds);
  key.required("values", timeline.values);
}

void fields(auto& key, Either<Identity> auto& identity) {
  key.always("name", identity.name);
  key.always("repository", identity.repository);
  key.always("version", identity.version);
  key.always("revision", identity.revision);
  key.always("branch", identity.branch);
  key.always("dirty", identity.dirty);
  key.always("commit_date", identity.commit_date);
  key.always("commit_subject", identity.commit_subject);
  key.always("labels", identity.labels);
  key.if_set("source_digest", identity.source_digest);
  key.if_set("digest_with_untracked", identity.digest_with_untracked);
  key.if_set("accepts", identity.accepts);
}

void fields(auto& key, Either<Machine> auto& machine) {
  key.always("id", machine.id);
  key.always("named", machine.named);
  key.always("fingerprint", machine.fingerprint);
  key.always("cpu_model", machine.cpu_model);
  key.always("cores", machine.cores);
  key.always("architecture", machine.architecture);
  key.always("os", machine.os);
  key.always("distribution", machine.distribution);
  key.always("kernel", machine.kernel);
  key.always("memory_bytes", machine.memory_bytes);
  key.always("cpu_limit", machine.cpu_limit);
  key.always("memory_limit_bytes", machine.memory_limit_bytes);
  key.if_set("caches", machine.caches);
}

void fields(auto& key, Either<FileSize> auto& size) {
  key.required("code", size.code);
  key.required("data", size.data);
}

void fields(auto& key, Either<Executable> auto& executable) {
  key.required("name", executable.name);
  key.always("path", executable.path);
  key.derived("fingerprint", [&] { return fingerprint(traits_of(executable)); });
  key.always("compiler", executable.compiler);
  key.always("compiler_version", executable.compiler_version);
  key.always("build_type", executable.build_type);
  key.always("flags", executable.flags);
  key.always("sanitizers", executable.sanitizers);
  key.always("library_version", executable.library_version);
  key.always("library_build_type", executable.library_build_type);
  key.always("isolation", executable.isolation);
  key.if_set("filter", executable.filter);
  key.if_set("exclude", executable.excluded_globs);
  key.if_set("listed", executable.listed);
  key.if_set("listing", executable.listing);
  key.if_set("sha256", executable.sha256);
  key.if_set("libraries", executable.libraries);
  key.if_set("requirements", executable.requirements);
  key.if_set("linked_flags", executable.linked_flags);
  key.if_set("count_platform", executable.count_platform);
  key.if_set("variant", executable.variant);
  key.if_set("harness", executable.harness);
  key.if_set("sizes", executable.sizes);
  key.if_set("container", executable.container);
}

void fields(auto& key, Either<Environment> auto& environment) {
  key.derived("fingerprint", [&] { return fingerprint(environment); });
  key.always("executables", environment.executables);
}

void fields(auto& key, Either<Mode> auto& mode) {
  key.always("quick", mode.quick);
  key.always("dry_run", mode.dry_run);
  key.always("rounds", mode.rounds);
  key.always("min_time", mode.min_time);
  key.always("isolation", mode.isolation);
  key.if_set("launcher", mode.launcher);
  key.if_set("launcher_digest", mode.launcher_digest);
}

void fields(auto& key, Either<Selection> auto& selection) {
  key.if_set("ids", selection.ids);
  key.if_set("benchmarks", selection.globs);
  key.if_set("substrings", selection.substrings);
  key.if_set("exclude", selection.excluded_globs);
  key.if_set("groups", selection.groups);
  key.if_set("parameters", selection.parameters);
}

void fields(auto& key, Either<GateSettings::Rule> auto& rule) {
  key.required("benchmark", rule.benchmark);
  key.required("fail_if", rule.fail_if);
}

void fields(auto& key, Either<GateSettings> auto& gate) {
  key.always("metrics", gate.metrics);
  key.required("fail_if", gate.fail_if);
  key.always("rules", gate.rules);
  key.always("accept", gate.accept);
  key.required("confidence", gate.confidence);
  key.always("fail_inconclusive", gate.fail_inconclusive);
  key.always("allow_missing", gate.allow_missing);
  key.if_set("allow_mismatch", gate.allow_mismatch);
  key.if_set("allow_undecided", gate.allow_undecided);
  key.if_set("shows_counts", gate.shows_counts);
}

void fields(auto& key, Either<Pair> auto& pair) {
  key.required("id", pair.id);
  key.required("side", pair.side);
  key.required("title", pair.title);
  key.required("partner", pair.partner);
  key.required("intervals", pair.intervals);
  key.required("gate", pair.gate);
}

void fields(auto& key, Either<Acceptance> auto& acceptance) {
  key.required("run_id", acceptance.run_id);
  key.required("benchmarks", acceptance.benchmarks);
  key.required("reason", acceptance.reason);
}

void fields(auto& key, Either<Retraction> auto& retraction) {
  key.required("run_ids", retraction.run_ids);
  key.always("reason", retraction.reason);
  key.if_set("undoes", retraction.undoes);
}

void fields(auto& key, Either<Batch> auto& batch) {
  key.required("id", batch.id);
  key.required("shard", batch.shard);
  key.required("shard_count", batch.shard_count);
  key.required("attempt", batch.attempt);
  key.if_set("run_id", batch.run_id);
  key.if_set("partner", batch.partner);
}

void fields(auto& key, Either<Shard> auto& shard) {
  key.required("shard", shard.number);
  key.required("run_id", shard.run_id);
  key.required("attempt", shard.attempt);
  key.required("status", shard.status);
  key.required("machine", shard.machine);
  key.required("environment", shard.environment);
  key.if_set("pair_id", shard.pair_id);
  key.always("intervals", shard.intervals);
}

void fields(auto& key, Either<Counts> auto& counts) {
  key.required("benchmarks", counts.benchmarks);
  key.required("failed", counts.failed);
  key.required("skipped", counts.skipped);
}

void fields(auto& key, Either<Provenance> auto& provenance) {
  key.always("benched_version", provenance.benched_version);
  key.if_set("host_name", provenance.host_name);
  key.if_set("source", provenance.source);
  key.if_set("source_sha256", provenance.source_sha256);
  key.if_set("source_format", provenance.source_format);
  key.if_set("notes", provenance.notes);
  key.if_set("build_recipe", provenance.build_recipe);
  key.if_set("experiment_id", provenance.experiment_id);
  key.if_set("load_average", provenance.load_average);
  key.if_set("context", provenance.context);
}

void fields(auto& key, Either<RunHeader> auto& header) {
  key.required("schema_version", header.schema_version);
  key.required("run_id", header.run_id);
  key.required("started_at", header.started_at);
  key.required("ended_at", header.ended_at);
  key.required("status", header.status);
  key.always("kind", header.kind);
  key.always("origin", header.origin);
  key.if_set("commit_depth", header.commit_depth);
  key.always("problems", header.problems);
  key.always("counts", header.counts);
  key.always("mode", header.mode);
  key.always("selection", header.selection);
  key.if_set("left_out_executables", header.left_out_executables);
  key.if_set("pair", header.pair);
  key.if_set("batch", header.batch);
  key.if_set("accepted", header.accepted);
  key.if_set("retraction", header.retraction);
  key.if_set("build_seconds", header.build_seconds);
  key.if_set("shards", header.shards);
  key.required("suite", header.suite);
  key.required("subject", header.subject);
  key.required("machine", header.machine);
  key.required("environment", header.environment);
  key.required("provenance", header.provenance);
}

void fields(auto& key, Either<Run> auto& run) {
  fields(key, run.header);
  key.required("measurements", run.measurements);
  key.if_set("timelines", run.timelines);
}

template <class Type>
concept Optional = requires(Type value) { value.has_value(); };

/// Anything that JSON writes as an object with keys of the user's choosing.
template <class Type>
concept Keyed = requires { typename Type::value_type::second_type; };

template <class Type>
concept List = !Keyed<Type> && std::same_as<Type, std::vector<typename Type::value_type>>;

}  // namespace benched
