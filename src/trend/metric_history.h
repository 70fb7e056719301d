#pragma once

#include <vector>

#include "benched/trend/changes.h"
#include "commit_series.h"

namespace benched {

/// One metric of one benchmark, in all its contexts.
class MetricHistory {
 public:
  MetricHistory(const Report& report, std::size_t benchmark, Metric metric,
                std::vector<Threshold> limits);
  [[nodiscard]] std::size_t benchmark() const { return benchmark_; }
  [[nodiscard]] const Metric& metric() const { return metric_; }
  [[nodiscard]] bool is_gated() const { return !limits_.empty(); }
  [[nodiscard]] const std::vector<CommitSeries>& lines() const { return lines_; }
  [[nodiscard]] std::vector<CommitSeries>& lines() { return lines_; }
  /// The least share of a level that counts as a move.
  [[nodiscard]] double smallest() const { return smallest_; }

  /// Once their levels have been found. A step after the commit `settled` may be provisional.
  std::vector<Change> changes(double provisional_alpha, std::uint32_t settled, bool is_removed);
  [[nodiscard]] Bound bound(const std::vector<Change>& changes) const;
  void list_hidden_steps(const std::vector<Change>& changes, Findings& findings) const;

 private:
  struct Level {
    double value;
    double error;
  };

  /// What is left of a regression that passes the gate alone.
  struct Worsening {
    const CommitSeries* line;
    std::size_t change;
    std::size_t run;
    double amount;
  };
  [[nodiscard]] Change between(const CommitSeries& line, double before, double after) const;
  [[nodiscard]] std::optional<Change> new_environment(const CommitSeries& line) const;
  /// Whether the code changed too, and no commit was measured in both environments.
  [[nodiscard]] bool comes_with_commit(const CommitSeries& line) const;
  void add_step_across(CommitSeries& later);
  /// How much slower the code became between runs in two environments: by a pair of their commits,
  /// or else by exact instructions, where one series has both.
  [[nodiscard]] std::optional<double> ratio_across(std::size_t from_run, std::size_t run) const;
  [[nodiscard]] double tolerance(double level, double error) const;

  /// From the level after that many moves on. The series that replaced this one carry on from where
  /// it ended, so that a recovery counts after a change of environment too.
  [[nodiscard]] std::vector<Level> levels_from(const CommitSeries& first, std::size_t moves) const;
  void find_status(Change& change, const CommitSeries& line, std::size_t move) const;

  /// The first point of a step that has risen, or fallen, as far as its new level.
  [[nodiscard]] std::size_t first_at_level(const CommitSeries& line, const stats::Move& move) const;

  /// The share of a move that accepting one of its points covers: what had happened by then.
  [[nodiscard]] double share_covered(const CommitSeries& line, const stats::Move& move,
                                     std::size_t point) const;

  /// Returns the level up to which the move was accepted.
  double apply_acceptances(Change& change, const CommitSeries& line, const stats::Move& move) const;

  /// The last point of the level that a move leads to. Where a drift ends is never sharp.
  static std::size_t end_of_level(const CommitSeries& line, const stats::Move& move);

  /// With what is left of it and was not accepted, if it is a regression.
  [[nodiscard]] std::pair<Change, double> describe_move(const CommitSeries& line, std::size_t index,
                                                        bool is_removed) const;
  [[nodiscard]] std::string broken_by(double worsening, const Reading& base) const;
  [[nodiscard]] std::optional<Change> provisional_step(const CommitSeries& line,
                                                       double alpha) const;
  [[nodiscard]] bool covers(const ReportAcceptance& acceptance) const;

  /// Up to that run, in this series and in those that it replaced.
  [[nodiscard]] double sum_of(const std::vector<Worsening>& worsenings, const CommitSeries& line,
                              std::size_t run) const;
  void add_up(const std::vector<Worsening>& worsenings, std::vector<Change>& changes) const;

  const Report* report_;
  std::size_t benchmark_;
  Metric metric_;
  std::vector<Threshold> limits_;
  /// Unless a threshold is lower. Two builds of equal code can differ by as much.
  double smallest_ = 0.01;
  std::vector<CommitSeries> lines_;
};

}  // namespace benched
