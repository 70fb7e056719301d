#pragma once

#include <string>
#include <unordered_map>

#include "benched/trend/contexts.h"
#include "benched/trend/report.h"

/// Turns runs into one series for each benchmark, measure and context.
namespace benched {

/// All that a report keeps of a run. Making one needs no builder, so any thread may.
struct RunDigest {
  struct Value {
    std::string measure;
    std::string unit;
    std::optional<Better> better;
    Point point;
    bool is_counted = false;
  };
  struct Result {
    /// Without its readings.
    Measurement benchmark;
    std::vector<Value> values;
  };

  explicit RunDigest(Run run);

  RunHeader header;
  /// Only `ok` measurements count.
  std::vector<Result> results;
};

/// Takes runs one at a time and keeps only their statistics, so that a long history fits in memory.
class ReportBuilder {
 public:
  explicit ReportBuilder(MeasureCatalog catalog) : catalog_(std::move(catalog)) {}

  /// Newest first, so that names and order are those of today.
  void add(const RunDigest& run);
  [[nodiscard]] bool has(const Measurement& measurement) const {
    return benchmarks_.contains(measurement.id);
  }
  [[nodiscard]] std::size_t run_count() const { return report_.runs.size(); }

  Report finish() &&;

 private:
  void add_result(const RunDigest::Result& result, const auto& context_of, bool is_quick);

  MeasureCatalog catalog_;
  Report report_;
  ContextTable contexts_;
  std::unordered_map<std::string, std::size_t> benchmarks_;
};

/// What a revision is appended to for its web page. Empty for a repository that has none.
std::string commit_url_of(const std::string& repository);

}  // namespace benched
