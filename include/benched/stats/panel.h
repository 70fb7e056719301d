#pragma once

#include <vector>

#include "benched/stats/levels.h"

/// Several series over the same commits, which say more together than each does alone.
namespace benched::stats {

/// Its series are equally long, with NaN where one has no value.
using Panel = std::vector<std::vector<double>>;

/// What the series have in common, each less its own level. NaN where none has a value.
std::vector<double> consensus(const Panel& panel);

/// Noise that series share, such as that of code placement, does not average out. One short panel
/// hardly shows how much there is, but those of a whole suite do.
class SharedNoise {
 public:
  void add(const Panel& panel);
  /// How many times the variance of an average is what independent series would give. At least 1.
  [[nodiscard]] double factor() const;

 private:
  /// Of the gaps between neighbours, in units of their noise, summed over the panels.
  struct Squares {
    double of_sums = 0;
    double of_each = 0;
  };
  /// From the newest place backwards.
  std::vector<Squares> places_;
  double gaps_ = 0;
};

/// The moves of the consensus of several series, such as those of different machines. Some series
/// must have a value at each place.
std::vector<Move> shared_moves(const Panel& panel, double alpha, double smallest,
                               const SharedNoise& shared);

}  // namespace benched::stats
