#pragma once

#include <map>
#include <unordered_map>

#include "benched/analysis/policy.h"

/// The values of earlier runs, which tell how much runs differ by chance. Only the values are kept,
/// and not the runs.
namespace benched {

class EarlierReadings {
 public:
  EarlierReadings() = default;
  /// Keeps only the metrics by which `head` is judged.
  EarlierReadings(const Run& head, const Policy& policy);

  /// Add the oldest run first.
  void add(const Run& run);
  /// The finite values of that benchmark and metric, oldest first.
  [[nodiscard]] std::vector<double> of(const std::string& id, const Metric& metric) const;

 private:
  using Quantity = std::pair<std::string, Statistic>;

  /// By measure and statistic.
  std::map<std::string, std::map<Statistic, Metric>> metrics_;
  std::unordered_map<std::string, std::map<Quantity, std::vector<double>>> values_;
};

}  // namespace benched
