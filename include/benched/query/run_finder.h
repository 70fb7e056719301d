#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "benched/query/earlier_runs.h"
#include "benched/query/selector.h"

/// Finds the run that a selector or the name of a result file stands for.
namespace benched {

/// The store is not touched until a selector needs it. Runs come with only the filter's benchmarks.
class RunFinder {
 public:
  RunFinder(const Config& config, Filter filter, Purpose purpose, Sink& sink)
      : config_(&config),
        reader_(config),
        filter_(std::move(filter)),
        purpose_(purpose),
        sink_(&sink) {}

  /// For a gate, it throws unless that is the run that the user must have meant.
  Run find(const std::string& text);
  /// Says why in `absence` when there is none. One that failed in part passes for a success, unless
  /// it was named by its id.
  std::optional<Run> find_base(const std::string& text, const Run& head, std::string& absence);
  /// Hands over the runs that tell the run-to-run noise of a stored base. None for a file.
  void each_run_like(const Run& base, const Run& head, const TakeRun& take);
  /// Runs of other executables at the same sources, which a gate on `latest` must judge too.
  std::vector<Run> siblings_of(const Run& head);

  /// Set once `find` has passed over a newer run that did not succeed.
  [[nodiscard]] const std::string& newer_failure() const { return newer_failure_; }

  [[nodiscard]] const Aliases& aliases() const { return reader_.aliases(); }

 private:
  void check_head(const std::string& text, const SelectedRun& pick, const Run& head);
  void note_newer_failure(const std::string& text, const SelectedRun& pick);
  Run open(const std::string& file);
  History& history();
  Selector selector() { return {history(), checkouts(), purpose_, *sink_}; }
  [[nodiscard]] std::vector<fs::path> checkouts() const;
  [[nodiscard]] Run narrow(Run run, const std::string& text) const;

  const Config* config_;
  RunReader reader_;
  Filter filter_;
  Purpose purpose_;
  Sink* sink_;
  std::optional<History> history_;
  std::string newer_failure_;
};

/// For a command that judges nothing.
Run find_run(const Config& config, const std::string& text, const Filter& filter, Sink& sink,
             Purpose purpose = Purpose::reading);

}  // namespace benched
