#pragma once

#include <optional>
#include <span>

/// How much two unpaired runs differ by chance. Both estimates assume roughly normal noise, which
/// the logarithms of times come closest to.
namespace benched::stats {

struct Noise {
  /// Of the difference between the two runs.
  double standard_error = 0;
  double degrees_of_freedom = 0;

  /// The distance that chance exceeds, in one direction, with probability `alpha`.
  [[nodiscard]] double margin(double alpha) const;
};

/// From one value for each earlier run, in order. A lasting step or a far jump is a real change, so
/// the spread is taken around each level. Nothing for fewer than five.
std::optional<Noise> noise_between_runs(std::span<const double> series);

struct Spread {
  double standard_deviation = 0;
  std::size_t count = 0;
};

/// Welch's, for the difference of two means. Samples of one run share the machine's noise, so this
/// understates the truth. Nothing for fewer than three on a side.
std::optional<Noise> noise_within_runs(Spread base, Spread head);

}  // namespace benched::stats
