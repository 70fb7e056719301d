#pragma once

#include "benched/analysis/profile_difference.h"

/// Sums up the difference of two profiles: the functions and lines that changed, and the kind of
/// change in a few words.
namespace benched {

/// Which way a benchmark's cost has gone.
enum class CostTrend { rising, falling };

/// The functions that are blamed for the time going that way. Nothing if there are none.
std::optional<TimeCause> time_cause(const ProfileDifference& timed,
                                    const std::optional<ProfileDifference>& counted,
                                    CostTrend trend);
Cause count_cause(const ProfileDifference& counted, const std::optional<TimeCause>& by_time,
                  CostTrend trend);

/// Whether the functions that are blamed make up most of the whole change.
bool is_mostly_explained(const ProfileDifference& timed);

/// The figures of one function. At least one of `time` and `counts` is set.
struct FunctionFigures {
  std::optional<FunctionChange> time;
  std::optional<FunctionChange> counts;

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): see above
  [[nodiscard]] const FunctionChange& either() const { return time ? *time : counts.value(); }
};

/// Joins the two lists by function. Functions blamed for the time come first, then other counted
/// ones, then the rest.
std::vector<FunctionFigures> side_by_side(const std::vector<FunctionChange>& timed,
                                          const std::vector<FunctionChange>& counted);

/// The time of one line of source, with what it calls in libraries.
struct LineChange {
  /// As FILE:LINE, in head unless only base has it.
  std::string place;
  std::string text;
  /// Nothing if the line cannot be looked up in base's source.
  std::optional<double> base;
  double head = 0;
};

/// The lines that changed most, within the blamed functions. For a profile without a base, the
/// costliest lines.
std::vector<LineChange> changed_lines(const ProfileDifference& timed);

}  // namespace benched
