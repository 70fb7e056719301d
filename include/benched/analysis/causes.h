#pragma once

#include "benched/analysis/profile_difference.h"

/// What the difference of two profiles comes to: a few functions, a few lines, and a few words.
namespace benched {

/// Which way a benchmark's cost has gone.
enum class CostTrend { rising, falling };

/// Nothing where no function is blamed for going that way.
std::optional<TimeCause> time_cause(const ProfileDifference& timed,
                                    const std::optional<ProfileDifference>& counted,
                                    CostTrend trend);
Cause count_cause(const ProfileDifference& counted, const std::optional<TimeCause>& by_time,
                  CostTrend trend);

/// Whether the functions that are blamed make up most of the whole change.
bool is_mostly_explained(const ProfileDifference& timed);

/// One function. It has at least one of the two.
struct FunctionFigures {
  std::optional<FunctionChange> time;
  std::optional<FunctionChange> counts;

  [[nodiscard]] const FunctionChange& either() const { return time ? *time : counts.value(); }
};

/// Those that are blamed for the time first, then the other counted ones, and then the rest.
std::vector<FunctionFigures> side_by_side(const std::vector<FunctionChange>& timed,
                                          const std::vector<FunctionChange>& counted);

/// The time of one line of source, with what it calls in libraries.
struct LineChange {
  /// As FILE:LINE, in head unless only base has it.
  std::string place;
  std::string text;
  /// Nothing where base's source is not there to find the line in.
  std::optional<double> base;
  double head = 0;
};

/// Those that changed most in the functions that are blamed, or the costliest of a plain profile.
std::vector<LineChange> changed_lines(const ProfileDifference& timed);

}  // namespace benched
