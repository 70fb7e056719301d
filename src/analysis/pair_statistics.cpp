// Each statistic comes down to paired differences that are symmetric for equal code, which is all
// that the interval assumes.
#include "pair_statistics.h"

#include <algorithm>

#include "benched/stats/summary.h"

namespace benched {
namespace {

stats::Shift mean_shift(const Pairs& pairs, const Scale& scale, double alpha) {
  std::vector<double> differences = pairs.head;
  std::ranges::transform(differences, pairs.base, differences.begin(), std::minus());
  const stats::Shift shift = stats::paired_shift(differences, alpha, stats::Centre::mean);
  if (!scale.is_logarithmic()) return shift;
  const auto scaled = [base = stats::mean(pairs.base)](double change) {
    constexpr double nearly_all = -0.999999;
    return std::isinf(change) ? change : std::log1p(std::max(change / base, nearly_all));
  };
  return {scaled(shift.estimate), scaled(shift.low), scaled(shift.high),
          scaled(shift.standard_error)};
}

/// One pair says nothing of a tail, so the interval is from the quantiles of blocks of pairs. It is
/// widened to hold the change over all of them.
stats::Shift quantile_shift(double share, std::size_t block, const Pairs& pairs, const Scale& scale,
                            double alpha) {
  const auto difference = [&](std::size_t first, std::size_t count) {
    const auto quantile = [&](std::span<const double> side) {
      const auto part = side.subspan(first, count);
      return stats::quantile({part.begin(), part.end()}, share);
    };
    const std::vector<double> sides =
        scale.of(std::array{quantile(pairs.base), quantile(pairs.head)});
    return sides[1] - sides[0];
  };
  std::vector<double> differences;
  for (std::size_t first = 0; first + block <= pairs.base.size(); first += block)
    differences.push_back(difference(first, block));
  const stats::Shift shift = stats::paired_shift(differences, alpha);
  const double whole = difference(0, pairs.base.size());
  return {whole, std::min(shift.low, whole), std::max(shift.high, whole), shift.standard_error};
}

}  // namespace

stats::Shift shift_of(Statistic statistic, const Pairs& pairs, const Scale& scale, double alpha) {
  switch (statistic) {
    case Statistic::mean:
    case Statistic::ops:
      return mean_shift(pairs, scale, alpha);
    case Statistic::min:
      return quantile_shift(0, 5, pairs, scale, alpha);
    case Statistic::p95:
      return quantile_shift(0.95, 10, pairs, scale, alpha);
    case Statistic::max:
      return quantile_shift(1, 10, pairs, scale, alpha);
    case Statistic::median:
      break;
  }
  return stats::paired_shift(differences_of(pairs, scale), alpha);
}

}  // namespace benched
