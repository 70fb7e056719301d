#include "benched/measure/command_harness.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/formats/benchmark_name.h"
#include "benched/model/metric.h"

namespace benched {
namespace {

/// A lone value becomes a sample, so that rounds can be pooled.
Measure as_samples(Measure measure) {
  if (measure.samples.empty()) measure.samples = {measure.stats[lone_value]};
  measure.stats = {};
  summarize(measure);
  return measure;
}

void add_own_measures(const Measurement& reported, Measurement& result, Sink& sink) {
  for (const auto& [name, measure] : reported.measures) {
    if (!is_reserved_name(name)) {
      result.measures[name] = as_samples(measure);
    } else if (name == time_measure && !reported.name.empty()) {
      result.measures["latency"] = as_samples(measure);
    } else {
      sink.warn(fmt::format(
          "benched has a '{0}' of its own, so the one that {1} reports is kept as '{0}#2'", name,
          result.family));
      result.measures[name + "#2"] =
          as_samples({.samples = measure.samples, .stats = measure.stats});
    }
  }
}

/// One of the benchmarks that a BMF file names, as a part of the command's.
Measurement inner_benchmark(const Measurement& outer, const Measurement& reported) {
  Measurement inner = outer;
  inner.id += "/" + reported.name;
  inner.name += "/" + reported.name;
  inner.exempt = reported.exempt;
  inner.parameters.emplace_back(
      with_free_suffix("variant",
                       [&](const std::string& key) { return outer.parameter(key).has_value(); }),
      reported.name);
  return inner;
}

/// The command's own benchmark comes first. The instrument adds its times.
std::vector<Measurement> results_of(const Measurement& outer,
                                    const std::vector<Measurement>& reports, Sink& sink) {
  std::vector<Measurement> results{outer};
  for (const Measurement& reported : reports) {
    if (contains(Strings{"", outer.name, outer.family}, reported.name)) {
      results.front().exempt = reported.exempt;
      add_own_measures(reported, results.front(), sink);
      continue;
    }
    const Measurement inner = inner_benchmark(outer, reported);
    auto result = std::ranges::find(results, inner.id, &Measurement::id);
    if (result == results.end()) result = results.insert(result, inner);
    for (const auto& [name, measure] : reported.measures)
      result->measures[name] = as_samples(measure);
    result->repetitions = result->measures.empty() ? 0 : 1;
    if (result->measures.contains(time_measure)) result->iterations = {1};
  }
  return results;
}

class Commands final : public Harness {
 public:
  explicit Commands(std::vector<Invocation> invocations) : invocations_(std::move(invocations)) {}

  std::vector<NamedBenchmarks> list(Target& /*target*/, os::Launcher& /*launcher*/,
                                    Sink& /*sink*/) override {
    std::vector<NamedBenchmarks> names;
    names.reserve(invocations_.size());
    for (const Invocation& one : invocations_)
      names.push_back({one.benchmark.name, {one.benchmark}});
    return names;
  }

  Job job(const Target& /*target*/, const JobRequest& request, Sink& sink) override {
    const auto name_of = [](const Invocation& one) -> const auto& { return one.benchmark.name; };
    return command_job(*std::ranges::find(invocations_, request.raw_names.front(), name_of),
                       request.output, sink);
  }

 private:
  std::vector<Invocation> invocations_;
};

}  // namespace

Job command_job(Invocation& invocation, const fs::path& offered, Sink& sink) {
  const auto read = [&invocation, offered, &sink](JobResult& result) {
    if (!result.outcome.succeeded()) return;
    try {
      const Measurement& benchmark = invocation.benchmark;
      result.output.measurements =
          results_of(benchmark, invocation.results.after_round(offered, benchmark.id, sink), sink);
    } catch (const Error& error) {
      result.unreadable = error.what();
    }
  };
  Job job{.process = invocation.process,
          .scope = ProcessScope::whole,
          .setup = invocation.setup,
          .teardown = invocation.teardown,
          .warmups = std::exchange(invocation.warmups_left, 0),
          .log = invocation.log,
          .title = invocation.benchmark.id,
          .before_start = [&invocation, offered] { invocation.results.before_round(offered); },
          .read = read};
  job.process.variables[results_variable] = offered;
  return job;
}

std::shared_ptr<Harness> command_harness(std::vector<Invocation> invocations) {
  return std::make_shared<Commands>(std::move(invocations));
}

}  // namespace benched
