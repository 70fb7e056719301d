#pragma once

#include "benched/analysis/policy.h"
#include "benched/model/measurement.h"

/// Tells the scheduler which benchmarks need more pairs.
namespace benched {

/// From here on, the size matters less than the artefacts of short samples.
inline constexpr double large_change = 0.15;

/// How much one benchmark's verdicts could gain from more pairs on each schedule: 0 once they are
/// settled, 1 for an ordinary open question, and more the more it looks like a regression. Time is
/// shared out in that proportion. The intervals stay valid whatever this says.
struct Priority {
  double alone = 0;
  double shared_core = 0;
  /// In a few long pairs, for a change that is certain and large.
  double sizing = 0;
  /// Whether it keeps the gate from passing, as things are.
  bool is_undecided = false;
  /// Whether placements would say more than further pairs as built: its time has changed, or should
  /// have by its instructions.
  bool wants_placements = false;
  /// Whether its instructions are the same, so that the fewest pairs that could fail are not
  /// needed.
  bool is_screened = true;

  /// The greater of each.
  void include(const Priority& other) {
    *this = {std::max(alone, other.alone),
             std::max(shared_core, other.shared_core),
             std::max(sizing, other.sizing),
             is_undecided || other.is_undecided,
             wants_placements || other.wants_placements,
             is_screened && other.is_screened};
  }
};

/// Those that its time goes to: under a gate, the gated ones. Throws when it is gated on a measure
/// of unknown direction.
std::vector<ComparedMetric> watched_metrics(const Measurement& base, const Measurement& head,
                                            const Policy& policy);

/// `alpha` is one part of the allowance.
Priority priority_of(const Measurement& base, const Measurement& head, const Policy& policy,
                     double alpha, bool can_share_core);

}  // namespace benched
