#pragma once

#include <string>
#include <unordered_map>

#include "benched/trend/contexts.h"
#include "benched/trend/report.h"

/// Turns runs into one series for each benchmark, measure and context.
namespace benched {

/// One for each measure of each `ok` measurement, in their order. Any thread may make them.
std::vector<Point> points_of(const Run& run);

/// Takes runs one at a time and keeps only their statistics, so that a long history fits in memory.
class ReportBuilder {
 public:
  explicit ReportBuilder(MeasureCatalog catalog) : catalog_(std::move(catalog)) {}

  /// Newest first, so that names and order are those of today.
  void add(const Run& run, std::span<const Point> points);
  [[nodiscard]] std::size_t run_count() const { return report_.runs.size(); }

  Report finish() &&;

 private:
  ReportBenchmark& benchmark_of(const Measurement& measurement, const auto& context_of);
  void add_result(const Measurement& measurement, std::span<const Point> points,
                  const auto& context_of, const RunHeader& run);
  void judge_rechecks(const Measurement& base, const auto& context_of, const std::string& base_id);
  void note_absences();
  void number_work();

  MeasureCatalog catalog_;
  Report report_;
  ContextTable contexts_;
  std::unordered_map<std::string, std::size_t> benchmarks_;
  std::unordered_map<std::string, std::vector<std::uint32_t>> skipped_;
  /// By their runs' indexes.
  std::map<std::uint32_t, RunHeader> partial_runs_;
  /// For each benchmark, the hash of its work in each run.
  std::vector<std::vector<std::pair<std::size_t, std::uint32_t>>> work_;
  /// By the ids of the benchmark and of the base that they wait for: head's id and measurement.
  std::multimap<std::pair<std::string, std::string>, std::pair<std::string, Measurement>>
      rechecked_;
};

/// What a revision is appended to for its web page. Empty for a repository that has none.
std::string commit_url_of(const std::string& repository);

}  // namespace benched
