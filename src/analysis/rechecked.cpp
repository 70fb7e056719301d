#include "benched/analysis/rechecked.h"

#include "benched/analysis/paired.h"
#include "benched/analysis/placements.h"
#include "benched/analysis/verdict.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

/// In standard deviations of its own samples and of all that were repeated, how far every repeat
/// must stay from base. Base may have caught a fast moment that no repeat did.
constexpr double own_deviations = 3;
constexpr double common_deviations = 1.5;

stats::Shift range_of(const std::vector<double>& moves) {
  return {stats::median(moves), std::ranges::min(moves), std::ranges::max(moves)};
}

/// As many as may go while the rest still span the median 19 times in 20.
std::vector<double> without_extremes(std::vector<double> moves) {
  const auto extremes = std::max<std::ptrdiff_t>(std::ssize(moves) - 6, 0) / 3;
  std::ranges::sort(moves);
  return {moves.begin() + extremes, moves.end() - extremes};
}

std::optional<RecheckedMove> from_schedule(PairSchedule schedule, const Recheck& recheck,
                                           const std::string& clock, double confidence) {
  const std::vector<double> moves = moves_in_pairs(
      recheck, schedule == PairSchedule::shared_core ? shared_cpu_time_measure : clock);
  const Measurement base{.measures = recheck.base};
  const Measurement head{.measures = recheck.head};
  const Metric metric = metric_of(clock, {});
  const auto reading = read_metric(base, metric);
  if (moves.size() < fewest_repeats || !reading || !(reading->value > 0)) return std::nullopt;
  const auto estimate = estimate_from(schedule, Policy().compared(base, head, metric, *reading),
                                      alpha_for(confidence, recheck.intervals));
  if (estimate && estimate->is_bounded()) {
    const auto scaled = [&](double change) { return std::log1p(change / reading->value); };
    return RecheckedMove{{scaled(estimate->change), scaled(estimate->low), scaled(estimate->high)},
                         estimate->evidence,
                         estimate->pairs,
                         schedule};
  }
  stats::Shift shift = range_of(without_extremes(moves));
  if (std::abs(shift.estimate) < cleared_move)
    shift = {shift.estimate, std::min(shift.low, 0.0), std::max(shift.high, 0.0)};
  return RecheckedMove{shift, Evidence::few_pairs, moves.size(), schedule};
}

std::optional<RecheckedMove> from_repeats(const Recheck& recheck, const std::string& clock,
                                          const ComparedMetric& compared) {
  const auto stored = move_of(*compared.base, *compared.head, clock);
  if (!stored || !recheck.repeats.contains(clock)) return std::nullopt;
  std::vector<double> moves =
      moves_from(read_metric(*compared.base, metric_of(clock, {})).value_or(Reading{}).value,
                 recheck.repeats.at(clock));
  const bool are_enough = moves.size() >= fewest_repeats;
  if (!recheck.noise)
    return are_enough ? std::optional(RecheckedMove{range_of(moves), Evidence::repeats})
                      : std::nullopt;
  const stats::Shift repeated = moves.empty() ? stats::Shift{} : range_of(moves);
  moves.push_back(*stored);
  const double nearest = nearest_move(moves, *stored);
  const double margin = std::max(own_deviations * stats::standard_deviation(moves),
                                 common_deviations * *recheck.noise);
  if (are_enough && nearest > std::max(least_move(), margin))
    return RecheckedMove{repeated, Evidence::repeats};
  // There was no time to see whether it repeats.
  if (!are_enough && nearest > least_move()) return std::nullopt;
  const double closest = nearest < 0 ? 0 : std::copysign(nearest, *stored);
  return RecheckedMove{{closest, closest, closest}, Evidence::noise};
}

/// The time that a metric is, or has moved with, as a rate does. Any other statistic of several
/// samples says something of its own.
std::optional<std::string> clock_behind(const ComparedMetric& compared) {
  const std::string& name = compared.metric.measure;
  const bool is_single = compared.base->measures.at(name).samples.size() == 1 &&
                         compared.head->measures.at(name).samples.size() == 1;
  if (!is_timed(compared) || (compared.metric.statistic != Statistic::median && !is_single))
    return std::nullopt;
  if (name == time_measure || name == cpu_time_measure) return name;
  const double sign = compared.head->measures.at(name).unit == "s" ? 1 : -1;
  const auto own = move_of(*compared.base, *compared.head, name);
  const auto distance = [&](const char* clock) {
    const auto move = move_of(*compared.base, *compared.head, clock);
    return own && move ? std::abs(sign * *own - *move) : stats::infinity;
  };
  // The other clock may have moved nearly as far by chance.
  const char* nearest = std::ranges::min({cpu_time_measure, time_measure}, {}, distance);
  constexpr double rounding = 0.002;
  if (distance(nearest) < rounding) return nearest;
  return std::nullopt;
}

}  // namespace

std::optional<double> move_of(const Measurement& base, const Measurement& head,
                              const std::string& measure) {
  const auto median = [&](const Measurement& side) {
    return read_metric(side, metric_of(measure, {})).value_or(Reading{}).value;
  };
  const bool are_positive = median(base) > 0 && median(head) > 0;
  if (!are_positive) return std::nullopt;
  return std::log(median(head) / median(base));
}

std::vector<double> moves_in_pairs(const Recheck& recheck, const std::string& measure) {
  if (!recheck.base.contains(measure) || !recheck.head.contains(measure)) return {};
  const std::vector<double>& base = recheck.base.at(measure).samples;
  const std::vector<double>& head = recheck.head.at(measure).samples;
  std::vector<double> moves;
  for (std::size_t i = 0; i < std::min(base.size(), head.size()); ++i) {
    if (base[i] > 0 && head[i] > 0) moves.push_back(std::log(head[i] / base[i]));
  }
  return moves;
}

std::optional<RecheckedMove> move_in_pairs(const Recheck& recheck, const std::string& clock,
                                           double confidence) {
  const auto alone = from_schedule(PairSchedule::alone, recheck, clock, confidence);
  const auto shared = from_schedule(PairSchedule::shared_core, recheck, clock, confidence);
  if (!alone || !shared) return shared ? shared : alone;
  // Lone pairs are the noisier, so they must be sure before they excuse a slowdown.
  const double gap = alone->shift.estimate - shared->shift.estimate;
  return gap > hidden_move || (gap < -hidden_move && alone->shift.high < shared->shift.low)
             ? alone
             : shared;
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

bool is_exact(const Measurement& measurement, const std::map<std::string, Measure>& samples) {
  const double own = read_metric(measurement, {}).value_or(Reading{}).value;
  const auto is_same = [](double move) { return std::abs(move) < 1e-9; };
  return samples.contains(time_measure) &&
         std::ranges::all_of(moves_from(own, samples.at(time_measure)), is_same);
}

std::optional<Estimate> estimate_from_recheck(const ComparedMetric& compared,
                                              const std::string& base_id, double confidence) {
  const auto recheck = std::ranges::find(compared.head->rechecks, base_id, &Recheck::against);
  const auto clock =
      recheck != compared.head->rechecks.end() ? clock_behind(compared) : std::nullopt;
  // An exact time needs no other evidence.
  if (!clock || !(compared.base_reading.value > 0) || is_exact(*compared.head, recheck->repeats))
    return std::nullopt;
  const auto paired = move_in_pairs(*recheck, *clock, confidence);
  const auto repeated = from_repeats(*recheck, *clock, compared);
  // Both sides of a pair read today's data, so only repeats show a change in that.
  const auto& move =
      repeated && (!paired || repeated->evidence == Evidence::repeats) ? repeated : paired;
  if (!move) return std::nullopt;
  const bool is_rate = compared.base_reading.unit != "s";
  Estimate estimate = Scale({}, {}).estimate(move->shift, compared.base_reading.value,
                                             is_rate ? Statistic::ops : Statistic::median);
  estimate.evidence = move->evidence;
  estimate.pairs = move->pairs;
  estimate.is_rechecked = true;
  return estimate;
}

}  // namespace benched
