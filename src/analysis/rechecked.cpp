// Turns what pairing/recheck.cpp measured into an estimate. A recheck has up to two kinds of data.
//
// Rounds of the old build against the new cancel the machine's noise, and are judged as `ab`'s are.
//
// Repeats are further samples of head alone, held against base's stored median. Their range serves
// as the interval. If nothing is known to have changed, one repeat that comes back to base's time
// shows that the move was noise. This assumes that noise passes within the repeats, and that base's
// own time was typical: repeats cannot show that base was off.
#include "benched/analysis/rechecked.h"

#include "benched/analysis/rounds.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

constexpr std::size_t fewest_repeats = 3;

/// `recheck.noise` is set if nothing is known to have changed. A move is then real only if it lasts
/// through every repeat.
std::optional<Estimate> from_repeats(const Recheck& recheck, const ComparedMetric& compared) {
  const std::string& name = compared.metric.measure;
  if (recheck.noise && recheck.repeats.empty() && compared.is_timed()) return no_change();
  const auto stored = move_of(*compared.base, *compared.head, name);
  if (!stored || !recheck.repeats.contains(name)) return std::nullopt;
  std::vector<double> moves =
      moves_from(read_metric(*compared.base, {.measure = name}).value_or(Reading{}).value,
                 recheck.repeats.at(name));
  const bool are_enough = moves.size() >= fewest_repeats;
  const stats::Shift range{stats::median(moves), stats::quantile(moves, 0),
                           stats::quantile(moves, 1)};
  const auto estimate = [&](const stats::Shift& shift, Evidence evidence) {
    Estimate result =
        Scale({}, {}).estimate(shift, compared.base_reading.value, compared.metric.statistic);
    result.evidence = evidence;
    return std::optional(result);
  };
  if (!recheck.noise) return are_enough ? estimate(range, Evidence::repeats) : std::nullopt;
  moves.push_back(*stored);
  const double nearest = nearest_move(moves, *stored);
  // The move has lasted so far. With too few repeats, that proves nothing.
  if (nearest > least_move()) return are_enough ? estimate(range, Evidence::repeats) : std::nullopt;
  const double lasting = std::copysign(std::max(nearest, 0.0), *stored);
  return estimate({0, std::min(lasting, 0.0), std::max(lasting, 0.0)}, Evidence::noise);
}

}  // namespace

Estimate no_change() { return {Evidence::noise, 0, 0, 0}; }

std::optional<double> move_of(const Measurement& base, const Measurement& head,
                              const std::string& measure) {
  const auto median = [&](const Measurement& side) {
    return read_metric(side, {.measure = measure}).value_or(Reading{}).value;
  };
  const bool are_positive = median(base) > 0 && median(head) > 0;
  if (!are_positive) return std::nullopt;
  return std::log(median(head) / median(base));
}

std::vector<double> moves_from(double base, const Measure& measure) {
  std::vector<double> moves;
  for (const double sample : measure.samples) {
    if (sample > 0) moves.push_back(std::log(sample / base));
  }
  return moves;
}

double nearest_move(const std::vector<double>& moves, double direction) {
  if (moves.empty()) return stats::infinity;
  return direction > 0 ? std::ranges::min(moves) : -std::ranges::max(moves);
}

bool is_exact(const Measurement& measurement, const Measures& samples) {
  const double own = read_metric(measurement, {}).value_or(Reading{}).value;
  const auto is_same = [](double move) { return std::abs(move) < 1e-9; };
  return samples.contains(time_measure) &&
         std::ranges::all_of(moves_from(own, samples.at(time_measure)), is_same);
}

std::optional<Estimate> estimate_from_recheck(const ComparedMetric& compared,
                                              const std::string& base_id, const Policy& policy) {
  const auto& [base, head, metric, reading, thresholds, verdict_thresholds] = compared;
  const auto recheck = std::ranges::find(head->rechecks, base_id, &Recheck::against);
  // An exact time needs no other evidence.
  if (recheck == head->rechecks.end() || !(reading.value > 0) || is_exact(*head, recheck->repeats))
    return std::nullopt;
  // A recheck estimates the median. That stands for another statistic only if each side has one
  // sample, so that all statistics are equal.
  const bool is_single = base->measures.at(metric.measure).samples.size() == 1 &&
                         head->measures.at(metric.measure).samples.size() == 1;
  if (metric.statistic != Statistic::median && !is_single) return std::nullopt;
  const Metric typical{
      .measure = metric.measure,
      .statistic = metric.statistic == Statistic::ops ? Statistic::ops : Statistic::median};
  const auto paired = estimate_from_rounds(recheck->base, recheck->head, typical, reading.value,
                                           risks_of_row(policy, *head, recheck->intervals));
  const auto repeated = from_repeats(*recheck, compared);
  // Repeats were taken beside rounds only if the rounds left a move unexplained. So repeats that
  // bear the move out take precedence.
  auto estimate =
      repeated && (!paired || repeated->evidence == Evidence::repeats) ? repeated : paired;
  if (estimate) estimate->is_rechecked = true;
  return estimate;
}

}  // namespace benched
