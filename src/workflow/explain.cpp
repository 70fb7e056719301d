#include "benched/workflow/explain.h"

#include <ranges>

#include "benched/base/units.h"
#include "benched/checkout/freshness.h"
#include "benched/formats/benchmark_name.h"
#include "benched/formats/callgrind.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/side_suite.h"
#include "benched/render/output_folder.h"

namespace benched {
namespace {

bool lacks_symbols(const ProfileDifference& difference) {
  return std::ranges::any_of(difference.functions, [&](const FunctionChange& one) {
    return one.name.starts_with("(code without") && one.head.own > 0.1 * difference.head.total();
  });
}

Strings notes_on(const ProfiledBenchmark& benchmark) {
  const auto& [id, has_base, timed, counted, why_untimed, why_uncounted] = benchmark;
  Strings notes;
  if (timed && has_base && std::ranges::none_of(timed->functions, &FunctionChange::is_blamed))
    notes.emplace_back("No function's time has changed by more than its noise.");
  if (!timed) notes.push_back(fmt::format("There are no times: {}.", why_untimed));
  if (!counted && !why_uncounted.empty())
    notes.push_back(fmt::format("There are no counts: {}.", why_uncounted));
  if (const auto& profile = timed ? timed : counted; profile && lacks_symbols(*profile))
    notes.emplace_back(
        "The program has no symbols, so its functions cannot be told apart; build it without -s or "
        "strip.");
  return notes;
}

/// A build may have put a secret into a source file that it generated.
void mask_sources(ExplainedBenchmark& benchmark, const os::Secrets& secrets) {
  for (LineChange& line : benchmark.lines) line.text = secrets.mask(line.text);
  for (auto& [key, rows] : benchmark.code) {
    for (std::optional<HotInstruction>& instruction : rows | std::views::join) {
      if (instruction) instruction->source = secrets.mask(instruction->source);
    }
  }
}

/// The programs must still be there.
void describe(FinishedExplanation& finished, std::vector<ProfiledBenchmark> profiles,
              const Config& config, Disassembling disassembling) {
  if (os::interrupt_signal() != 0) throw system_error("it was interrupted");
  HotCodeFinder finder;
  std::map<std::string, Strings> obstacles;
  for (ProfiledBenchmark& profile : profiles) {
    if (!profile.timed && !profile.counted) {
      obstacles[profile.why_untimed].push_back(profile.id);
      continue;
    }
    ExplainedBenchmark& one =
        finished.explanation.benchmarks.emplace_back(ExplainedBenchmark{std::move(profile)});
    one.notes = notes_on(one);
    if (!one.timed) continue;
    one.lines = changed_lines(*one.timed);
    try {
      if (disassembling == Disassembling::yes) one.code = finder.find(*one.timed);
    } catch (const Error& error) {
      one.notes.push_back(fmt::format("There is no disassembly: {}.", error.what()));
    }
    mask_sources(one, config.secrets());
  }
  for (const auto& [obstacle, ids] : obstacles)
    finished.failures.push_back(input_error("cannot profile {}: {}", join_some(ids, 3), obstacle));
}

AbRequest for_profiles(AbRequest request) {
  request.gate = {.metrics = {"median"},
                  .fail_if = {usual_threshold().text},
                  .allow_mismatch = true,
                  .thresholds_only = true};
  // The profiles are of the programs as they were built.
  request.placements = 0;
  request.profiled = Profiled::all;
  return request;
}

/// Clear changes of time come first, and then those of instructions.
std::pair<double, double> size_of_change(const ExplainedBenchmark& one) {
  if (!one.has_base) return {-1, 0};
  const bool has_changed = one.time && is_change(one.time->verdict);
  const double instructions =
      one.counted ? (one.counted->head.total() + 1) / (one.counted->base.total() + 1) : 1;
  return {has_changed ? std::abs(std::log(one.time->ratio.value_or(1))) : 0,
          std::abs(std::log(instructions))};
}

FinishedExplanation explain_sides(const Config& config, const AbRequest& request,
                                  Disassembling disassembling, Sink& sink) {
  os::Launcher launcher;
  Plugins plugins(config, sink);
  const Sides sides = prepare_sides(config, request.sides, launcher, sink);
  PairedRuns runs = measure_sides(config, for_profiles(request), sides, launcher, plugins, sink);
  FinishedExplanation finished{{sides.base.title, sides.head.title}};
  describe(finished, std::move(runs.profiles), config, disassembling);
  std::vector<ExplainedBenchmark>& explained = finished.explanation.benchmarks;
  for (const Row& row : judge_pairs(config, runs).rows) {
    const auto one = std::ranges::find(explained, row.id, &ExplainedBenchmark::id);
    if (one != explained.end() && row.ratio && is_time(row.unit)) one->time = row;
  }
  std::ranges::stable_sort(explained, std::greater(), size_of_change);
  return finished;
}

FinishedExplanation explain_alone(const Config& config, const AbRequest& request,
                                  Disassembling disassembling, Sink& sink) {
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
  const RunReader reader(config);
  std::vector<Target> no_base;
  std::vector<MatchedBenchmark> matches = match_benchmarks(no_base, suite.targets, reader);
  std::array copies{FreshCopies(side, config.cache_dir, launcher, sink),
                    FreshCopies(side, config.cache_dir, launcher, sink)};
  RoundRunner runner(matches, {}, copies, nullptr, sink);
  ProfileRequest profiles = profiles_of_all(matches, request.budget_seconds);
  if (request.counts == false) profiles.counted.clear();
  runner.run_round(profiles.timed, std::nullopt);
  describe(finished, profile_benchmarks(profiles, &runner, reader, sink), config, disassembling);
  hooks.end(suite);
  return finished;
}

}  // namespace

FinishedExplanation explain(const Config& config, const AbRequest& request,
                            Disassembling disassembling, Sink& sink) {
  const std::string& base = request.sides.base;
  const bool is_alone = !request.sides.head && !request.sides.is_pinned &&
                        request.sides.variants.empty() &&
                        (base.empty() || os::is_folder(base) || os::is_executable_file(base));
  return (is_alone ? explain_alone : explain_sides)(config, request, disassembling, sink);
}

void save_profiles(const Explanation& explanation, const fs::path& folder, const OutputGuard& guard,
                   Sink& sink) {
  OutputFolder output(folder, "profiles", guard, [](const std::string& text) {
    return has_substring(text.substr(0, 100), "\ncreator: benched\n");
  });
  UniqueNames names;
  for (const ExplainedBenchmark& one : explanation.benchmarks) {
    if (!one.counted) continue;
    std::string stem = one.id.substr(0, 150);
    std::ranges::replace_if(
        stem, [](char letter) { return std::isalnum(letter & 0xFF) == 0; }, '_');
    stem = "callgrind.out." + names.next(stem);
    if (one.has_base)
      output.write(stem + ".base",
                   write_callgrind(one.counted->base, one.id + " in " + explanation.base));
    output.write(stem + ".head",
                 write_callgrind(one.counted->head, one.id + " in " + explanation.head));
  }
  output.finish();
  sink.note(fmt::format("wrote {} for KCachegrind in {}", count_of(output.file_count(), "profile"),
                        os::display_path(folder)));
}

}  // namespace benched
