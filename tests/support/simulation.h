#pragma once

#include <functional>

#include "benched/analysis/comparison.h"

/// The real scheduler and estimator of `ab`, on a seeded machine where a round of one benchmark
/// takes a second.
namespace benched::test {

struct Simulated {
  int seed = 0;
  std::size_t benchmarks = 1;
  /// Head's time over base's in benchmark "0", by round. The others are the same on both sides.
  std::function<double(std::size_t)> ratio = [](std::size_t) { return 1.0; };
  /// The scale of each sample's own noise, which has Cauchy's heavy tails.
  double noise = 0.002;
  /// Half of all processes are slower by this share, for all their life.
  double slow_mode = 0;
  /// Each of a function's four offsets is slower than the last by this share. With it, the sides
  /// are different files, which the linker has laid out at random.
  double offset_cost = 0;
  bool has_equal_counts = false;
  double budget_seconds_each = 40;
};

/// A gate on one threshold, which shows that metric alone.
Policy gate_on(const std::string& threshold, double confidence = 0.99);

Comparison simulate(const Simulated& machine, const Policy& policy);

}  // namespace benched::test
