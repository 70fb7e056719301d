// The noise is drawn from the generator's raw bits, which unlike the standard distributions are the
// same in every standard library.
#include "support/simulation.h"

#include <numbers>
#include <random>

#include "benched/measure/collector.h"
#include "benched/pairing/scheduler.h"
#include "benched/stats/shift.h"

namespace benched::test {
namespace {

class SimulatedRounds final : public RoundSource {
 public:
  explicit SimulatedRounds(const Simulated& machine) : machine_(machine), random_(machine.seed) {
    for (std::size_t i = 0; i < machine.benchmarks; ++i)
      offsets_as_built_.push_back({random_() % stats::set_size, random_() % stats::set_size});
  }

  bool run_round(const Matches& matches, std::optional<std::size_t> placement) override {
    for (MatchedBenchmark* match : matches) {
      const std::string& name = match->newest().named->raw_name;
      std::size_t& round = placement ? match->placements : match->rounds;
      // Both sides share the machine's spells, since they take turns.
      if (uniform() < 0.1) spell_ = 3 - spell_;
      for (const std::size_t side : {0, 1}) {
        const std::size_t offset =
            offsets_as_built_.at(std::stoul(name)).at(side) + placement.value_or(0);
        const double ratio = side == 1 && name == "0" ? machine_.ratio(round) : 1;
        Measurement result{.id = name};
        summarize(result.measures[time_measure] = {
                      .unit = "s", .better = Better::lower, .samples = {ratio * time_at(offset)}});
        collect(*match->sides.at(side).named, {result}, RoundMark{placement.has_value(), round});
      }
      ++round;
      ++match->seconds;
      ++seconds_;
    }
    return true;
  }

  std::optional<std::string> obstacle_to_placing(const MatchedBenchmark& /*match*/) override {
    return machine_.offset_cost > 0 ? std::optional<std::string>("") : std::nullopt;
  }
  bool give_own_process(MatchedBenchmark& /*match*/) override { return machine_.benchmarks > 1; }
  [[nodiscard]] double seconds() const override { return seconds_; }

 private:
  double uniform() { return (static_cast<double>(random_()) + 0.5) / 4294967296.0; }

  double time_at(std::size_t offset) {
    const double cauchy = std::tan(std::numbers::pi * (uniform() - 0.5));
    const double mode = uniform() < 0.5 ? 1 + machine_.slow_mode : 1;
    return spell_ * mode * std::pow(1 + machine_.offset_cost, offset % stats::set_size) *
           std::exp(std::clamp(machine_.noise * cauchy, -1.0, 1.0));
  }

  Simulated machine_;
  std::mt19937 random_;
  std::vector<std::array<std::size_t, 2>> offsets_as_built_;
  double spell_ = 1;
  double seconds_ = 0;
};

}  // namespace

Policy gate_on(const std::string& threshold, double confidence) {
  const Threshold parsed = parse_threshold(threshold, {}, {});
  return {.metrics = {parsed.metric}, .thresholds = {parsed}, .confidence = confidence};
}

Comparison simulate(const Simulated& machine, const Policy& policy) {
  Target suite;
  for (std::size_t number = 0; number < machine.benchmarks; ++number) {
    const std::string name = std::to_string(number);
    Measurement benchmark{.id = name, .name = name};
    if (machine.has_equal_counts) {
      summarize(benchmark.measures[instructions_measure] = {
                    .better = Better::lower, .samples = {1000}, .counted = Counted::exact});
    }
    suite.names.push_back({name, {benchmark}});
  }
  std::array<std::vector<Target>, 2> sides{{{suite}, {suite}}};
  const RoundRequest request{
      .policy = policy,
      .reader = RunReader(Config{}),
      .budget_seconds = machine.budget_seconds_each * static_cast<double>(machine.benchmarks)};
  std::vector<MatchedBenchmark> matches = match_benchmarks(sides[0], sides[1], request.reader);
  Matches all;
  for (MatchedBenchmark& match : matches) all.push_back(&match);
  SimulatedRounds source(machine);
  SilentSink sink;
  const auto intervals =
      static_cast<std::int64_t>(measure_in_rounds(source, all, request, sink).benchmarks);
  std::array<Run, 2> runs{{{{.run_id = "base"}}, {{.run_id = "head"}}}};
  for (const std::size_t side : {0, 1}) {
    Run& run = runs.at(side);
    run.measurements = measured_benchmarks(sides.at(side));
    run.header.pair = Pair{.intervals = intervals};
    run.header.counts.benchmarks = std::ssize(run.measurements);
  }
  return compare_runs(runs[0], runs[1], {}, policy);
}

}  // namespace benched::test
