#pragma once

#include <optional>

#include "benched/analysis/estimate.h"
#include "benched/analysis/policy.h"
#include "benched/model/run.h"

/// The estimator for all that was measured in rounds: the pairs of `ab` and `bisect`, and the
/// rechecks of `run`. It goes by what is stored, so `compare` can repeat any verdict.
namespace benched {

/// The risks of each of a benchmark's intervals, in a suite of `benchmarks`.
stats::Risks risks_of_row(const Policy& policy, const Measurement& head, std::size_t benchmarks);

/// The fewest rounds that give an interval for that statistic at that risk.
std::size_t fewest_rounds(Statistic statistic, double risk, stats::Places places);

/// From the two sides' samples of the same rounds, as a change of `base_value`. Nothing where they
/// have no round in common.
std::optional<Estimate> estimate_from_rounds(const Measures& base, const Measures& head,
                                             const Metric& metric, double base_value,
                                             const stats::Risks& risks,
                                             stats::Places places = stats::Places::alike);

/// For the two sides of a pair: over placements where it has those, and else as built.
Estimate estimate_of_pair(const ComparedMetric& compared, const stats::Risks& risks);

/// For two runs that are each other's pair.
Estimator paired_estimator(const Run& head, const Policy& policy);

bool are_paired(const RunHeader& base, const RunHeader& head);

/// Head with each measure as a ratio to base, the other side of its pair, and without its machine.
/// A history of such runs can span machines.
Run relative_to(const Run& base, Run head);

}  // namespace benched
