#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "benched/model/metric.h"
#include "benched/model/run.h"

/// Sums up which measures a history has, for `benched metrics`.
namespace benched {

/// One measure over a history. The values are each measurement's aggregate.
struct MeasureSummary {
  std::string name;
  std::string unit;
  std::optional<Better> better;
  Statistic aggregate = Statistic::median;
  /// Measurements with a finite value.
  std::size_t count = 0;
  std::size_t samples = 0;
  std::set<std::string> benchmarks;
  std::optional<double> latest;
  std::optional<double> min;
  std::optional<double> max;
};

class MeasureSurvey {
 public:
  explicit MeasureSurvey(MeasureCatalog catalog) : catalog_(std::move(catalog)) {}

  /// Oldest first.
  void add(const Run& run);
  /// By name. One name in two units is two measures.
  [[nodiscard]] std::vector<MeasureSummary> summaries() const;

 private:
  MeasureCatalog catalog_;
  std::map<std::pair<std::string, std::string>, MeasureSummary> found_;
};

}  // namespace benched
