// A trimmed mean with Student's interval, as Tukey and McLaughlin gave it. It assumes that the
// differences are independent, and roughly normal once their extremes are gone. Each is from new
// processes in random order, so for equal code they are also symmetric about zero.
//
// Four things are added to the textbook:
//
// - A process may be in a fast or a slow mode for all its life. At worst each is a coin toss, and
//   n differences then all point one way with probability 4^-n, without any scatter to warn of it.
//   So nothing is certain before 4^-n is under alpha, and only differences beyond that many pay for
//   trimming: each further set drops one more at either end.
// - The interval is looked at after every set. Set k gets the share k0 / (k (k + 1)) of alpha,
//   where k0 is the first that counts. These shares sum to 1.
// - Where the places in a set differ, as the offsets of placements do, every set has all of them.
//   So only the scatter within a place is noise, and the trimming is shared out among the places.
// - There are two intervals, one for each risk. The narrow one is the answer, except that it may
//   keep no further from zero than the wide one does.
#include "benched/stats/shift.h"

#include <algorithm>
#include <vector>

#include "benched/stats/noise.h"
#include "benched/stats/summary.h"

namespace benched::stats {
namespace {

/// With fewer, the scatter itself is hardly known.
constexpr double fewest_degrees_of_freedom = 2;

std::vector<double> every_nth(std::span<const double> values, std::size_t first, std::size_t step) {
  std::vector<double> some;
  for (std::size_t i = first; i < values.size(); i += step) some.push_back(values[i]);
  return some;
}

Shift interval(std::span<const double> differences, double alpha, Extremes extremes,
               Places places) {
  const std::size_t groups = places == Places::distinct ? set_size : 1;
  const std::size_t count = differences.size() / groups * groups;
  if (count == 0) return {};
  const std::size_t fewest = fewest_differences(alpha, places);
  const std::size_t spare_sets = count > fewest ? (count - fewest) / set_size : 0;
  const std::size_t trimmed = extremes == Extremes::trimmed ? spare_sets / groups : 0;
  const std::size_t kept = count / groups - 2 * trimmed;

  Shift shift;
  double squares = 0;
  for (std::size_t group = 0; group < groups; ++group) {
    std::vector<double> own = every_nth(differences.first(count), group, groups);
    std::ranges::sort(own);
    shift.estimate += mean(std::span(own).subspan(trimmed, kept)) / static_cast<double>(groups);
    // For the scatter, what was trimmed counts as the nearest value that was kept.
    for (double& value : own) value = std::clamp(value, own[trimmed], own[trimmed + kept - 1]);
    squares += std::pow(standard_deviation(own), 2) * static_cast<double>(own.size() - 1);
  }
  const auto degrees = static_cast<double>(groups * (kept - 1));
  if (degrees < fewest_degrees_of_freedom) return shift;
  const Noise noise{std::sqrt(squares / degrees / static_cast<double>(groups * kept)), degrees};
  const double first_set = static_cast<double>(fewest) / set_size;
  const double set = std::max(first_set, std::ceil(static_cast<double>(count) / set_size));
  const double margin = noise.margin(alpha * first_set / (set * (set + 1)));
  shift.low = shift.estimate - margin;
  shift.high = shift.estimate + margin;
  if (count < fewest) shift = {shift.estimate, std::min(shift.low, 0.0), std::max(shift.high, 0.0)};
  return shift;
}

}  // namespace

std::size_t fewest_differences(double risk, Places places) {
  const auto sets = static_cast<std::size_t>(std::ceil(std::log(risk) / std::log(0.25) / set_size));
  // The scatter within a place takes two sets.
  return std::max<std::size_t>(sets, places == Places::distinct ? 2 : 1) * set_size;
}

Shift paired_shift(std::span<const double> differences, const Risks& risks, Extremes extremes,
                   Places places) {
  const Shift narrow = interval(differences, risks.bound, extremes, places);
  const Shift wide = interval(differences, risks.alarm, extremes, places);
  return {narrow.estimate, std::min(narrow.low, std::max(wide.low, 0.0)),
          std::max(narrow.high, std::min(wide.high, 0.0))};
}

}  // namespace benched::stats
