#include "benched/workflow/explain.h"

#include "benched/analysis/row_text.h"
#include "benched/base/units.h"
#include "benched/checkout/freshness.h"
#include "benched/formats/benchmark_name.h"
#include "benched/formats/callgrind.h"
#include "benched/measure/sampler.h"
#include "benched/measure/tallies.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/side_counts.h"
#include "benched/pairing/side_profiles.h"
#include "benched/pairing/side_suite.h"
#include "benched/render/output_folder.h"

namespace benched {
namespace {

/// Below this share, a change of instructions cannot account for one of time.
constexpr double same_work = 0.005;

bool does_same_work(const ExplainedBenchmark& benchmark) {
  const double base = benchmark.counted.base.total();
  return benchmark.has_base && std::abs(benchmark.counted.head.total() - base) <= same_work * base;
}

void note_missing_symbols(ExplainedBenchmark& benchmark) {
  const auto is_unnamed = [&](const FunctionChange& one) {
    return one.name.starts_with("(code without") &&
           one.head.own > 0.1 * benchmark.counted.head.total();
  };
  if (std::ranges::any_of(benchmark.counted.functions, is_unnamed))
    benchmark.notes.emplace_back(
        "The program has no symbols, so its functions cannot be told apart; build it without -s or "
        "strip.");
}

/// Returns the versions of each that was profiled, by id.
std::map<std::string, Versions> profile_all(const std::vector<Versions>& benchmarks,
                                            const RunReader& reader, FinishedExplanation& finished,
                                            Sink& sink) {
  for (const Versions& versions : benchmarks) try_once(versions, {}, sink);
  std::map<std::string, Versions> versions;
  std::map<std::string, Strings> obstacles;
  for (ProfiledBenchmark& one : profile_benchmarks(benchmarks, reader, patient_seconds, {}, sink)) {
    if (!one.difference) {
      obstacles[one.obstacle].push_back(one.id);
      continue;
    }
    note_missing_symbols(finished.explanation.benchmarks.emplace_back(
        ExplainedBenchmark{one.id, one.versions.size() > 1, std::move(*one.difference)}));
    versions[one.id] = one.versions;
  }
  if (os::interrupt_signal() != 0) throw system_error("it was interrupted");
  for (const auto& [obstacle, ids] : obstacles)
    finished.failures.push_back(input_error("cannot profile {}: {}", join_some(ids, 3), obstacle));
  return versions;
}

void explain_time(ExplainedBenchmark& benchmark, const Row& time, const Versions& versions,
                  Sink& sink) {
  if (!is_change(time.verdict)) {
    benchmark.notes.push_back(
        fmt::format("Its time is {}, at {}.", name_of(time.verdict), effect_text(time)));
    return;
  }
  benchmark.time = time;
  benchmark.notes.push_back(
      fmt::format("The instruction counts are equal, but the time is not: {}. Sleeps, locks, "
                  "system calls, cache misses and slow instructions do not show in counts.",
                  effect_text(time)));
  try {
    benchmark.sampled =
        compare_profiles(sample_time(versions.front(), sink), sample_time(versions.back(), sink));
  } catch (const Error& error) {
    benchmark.notes.push_back(fmt::format("There is no sampled profile: {}", error.what()));
  }
}

AbRequest for_timing(AbRequest request) {
  request.gate = {.metrics = {"median"},
                  .fail_if = {usual_threshold().text},
                  .allow_mismatch = true,
                  .thresholds_only = true};
  request.counts = false;
  return request;
}

FinishedExplanation explain_sides(const Config& config, const AbRequest& request, Sink& sink) {
  os::Launcher launcher;
  Plugins plugins(config, sink);
  const Sides sides = prepare_sides(config, request.sides, launcher, sink);
  LoadedSides loaded(config, request.suite, sides, launcher, plugins, sink);
  std::vector<Versions> benchmarks;
  for (const MatchedBenchmark& match : loaded.matches) {
    if (match.sides[1].named != nullptr) benchmarks.push_back(match.versions());
  }
  FinishedExplanation finished{{sides.base.title, sides.head.title}};
  const auto versions = profile_all(benchmarks, loaded.reader, finished, sink);
  std::vector<ExplainedBenchmark>& explained = finished.explanation.benchmarks;

  std::set<const NamedBenchmarks*> timed;
  for (const ExplainedBenchmark& one : explained) {
    if (does_same_work(one)) timed.insert(versions.at(one.id).back().named);
  }
  if (!timed.empty()) {
    for (MatchedBenchmark& match : loaded.matches) match.forget_rounds();
    std::erase_if(loaded.matches,
                  [&](const auto& match) { return !timed.contains(match.newest().named); });
    const PairedRuns runs =
        measure_matches(config, for_timing(request), sides, loaded, {}, launcher, sink);
    for (const Row& row : judge_pairs(config, runs).rows) {
      const auto one = std::ranges::find(explained, row.id, &ExplainedBenchmark::id);
      if (one != explained.end() && does_same_work(*one) && row.ratio)
        explain_time(*one, row, versions.at(row.id), sink);
    }
  }
  loaded.finish();
  std::ranges::stable_sort(explained, std::greater(), [](const ExplainedBenchmark& one) {
    const double ratio = one.time ? one.time->ratio.value_or(1)
                                  : (one.counted.head.total() + 1) / (one.counted.base.total() + 1);
    return one.has_base ? std::abs(std::log(ratio)) : -1;
  });
  return finished;
}

FinishedExplanation explain_alone(const Config& config, const AbRequest& request, Sink& sink) {
  const std::string& path = request.sides.base;
  const Side side{.title = path, .paths = {fs::absolute(path.empty() ? "." : path)}};
  if (path.empty() && !is_built_in_place(config))
    throw input_error("name a revision to compare this variant with, or a second --variant");
  os::Launcher launcher;
  if (path.empty()) bring_up_to_date(config, request.suite, Building::if_stale, launcher, sink);
  Toolchains toolchains;
  Plugins plugins(config, sink);
  BenchmarkHooks hooks(plugins, "");
  Suite suite = load_suite(
      config, path.empty() ? request.suite : suite_of_side(request.suite, config, side, sink),
      toolchains, launcher, sink, &hooks);
  FinishedExplanation finished{{.head = path.empty() ? "the project's build" : path}};
  profile_all(each_alone(suite.targets), RunReader(config), finished, sink);
  hooks.end(suite);
  return finished;
}

}  // namespace

FinishedExplanation explain(const Config& config, const AbRequest& request, Sink& sink) {
  if (!find_valgrind()) throw input_error("{}", valgrind_advice);
  const std::string& base = request.sides.base;
  const bool is_alone = !request.sides.head && !request.sides.is_pinned &&
                        request.sides.variants.empty() &&
                        (base.empty() || os::is_folder(base) || os::is_executable_file(base));
  return is_alone ? explain_alone(config, request, sink) : explain_sides(config, request, sink);
}

void save_profiles(const Explanation& explanation, const fs::path& folder, const OutputGuard& guard,
                   Sink& sink) {
  OutputFolder output(folder, "profiles", guard, [](const std::string& text) {
    return has_substring(text.substr(0, 100), "\ncreator: benched\n");
  });
  UniqueNames names;
  for (const ExplainedBenchmark& one : explanation.benchmarks) {
    std::string stem = one.id.substr(0, 150);
    std::ranges::replace_if(
        stem, [](char letter) { return std::isalnum(letter & 0xFF) == 0; }, '_');
    stem = "callgrind.out." + names.next(stem);
    if (one.has_base)
      output.write(stem + ".base",
                   write_callgrind(one.counted.base, one.id + " in " + explanation.base));
    output.write(stem + ".head",
                 write_callgrind(one.counted.head, one.id + " in " + explanation.head));
  }
  output.finish();
  sink.note(fmt::format("wrote {} for KCachegrind in {}", count_of(output.file_count(), "profile"),
                        os::display_path(folder)));
}

}  // namespace benched
