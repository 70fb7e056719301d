#pragma once

#include <optional>
#include <string>
#include <vector>

/// Works out, for `doctor`, the smallest slowdown that `ab` would find on this machine.
namespace benched {

/// Times of one unchanging workload, in the order they were measured.
struct NoiseSamples {
  using Rounds = std::vector<std::pair<double, double>>;

  std::string workload;
  Rounds rounds;
};

/// Fractions of the workload's time.
struct Sensitivity {
  std::string workload;
  /// The robust standard deviation of one sample.
  double spread = 0;
  /// Between the medians of the fastest and the slowest quarter of the measuring time.
  double drift = 0;
  /// The slowdown that `ab` finds 9 times in 10 with this many rounds. Nothing if they are too few.
  std::optional<double> detectable;
};

inline constexpr int assumed_suite_size = 10;

Sensitivity sensitivity_of(const NoiseSamples& samples);

}  // namespace benched
