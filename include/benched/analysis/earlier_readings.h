#pragma once

#include <map>
#include <unordered_map>

#include "benched/analysis/policy.h"

/// All that a comparison keeps of the runs that tell how much runs differ by chance.
namespace benched {

class EarlierReadings {
 public:
  EarlierReadings() = default;
  /// For the metrics by which `head` is judged.
  EarlierReadings(const Run& head, const Policy& policy);

  /// Oldest first.
  void add(const Run& run);
  /// Only finite ones.
  [[nodiscard]] std::vector<double> of(const std::string& id, const Metric& metric) const;

 private:
  using Quantity = std::pair<std::string, Statistic>;

  /// By measure and statistic.
  std::map<std::string, std::map<Statistic, Metric>> metrics_;
  std::unordered_map<std::string, std::map<Quantity, std::vector<double>>> values_;
};

}  // namespace benched
