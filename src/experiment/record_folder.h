#pragma once

#include "benched/model/run.h"
#include "sources.h"

namespace benched {

/// An experiment's output: all that it takes to see later what was done.
class RecordFolder {
 public:
  /// Makes the folder, with the experiment's file and its plan. Throws where it exists.
  RecordFolder(const Config& config, const ExperimentPlan& plan, const Commits& commits);

  static void refuse_existing(const fs::path& folder);

  /// Copies the declared config files, which may lie in checkouts.
  void snapshot_config();
  /// Throws when one is no longer as it was copied.
  void require_unchanged_config(const Workload& workload) const;

  /// Made if need be.
  [[nodiscard]] fs::path folder_of(std::size_t run) const;
  /// Takes the experiment's secrets out of the run first.
  void add_run(std::size_t index, Run& run) const;
  [[nodiscard]] std::string masked(const std::string& text) const;
  /// With what plugins made of it.
  void amend_plan(std::size_t index, const RunPlan& run);
  void add_failure(const std::string& text) const;

 private:
  void learn_secrets(const RunPlan& run);
  void write(const fs::path& name, const std::string& text) const;
  void write_plan() const;

  const ExperimentPlan* plan_;
  const Commits* commits_;
  std::vector<RunPlan> runs_;
  os::Secrets secrets_;
  struct Snapshot {
    std::string sha256;
    std::string copy;
  };
  std::map<fs::path, Snapshot> snapshots_;
};

}  // namespace benched
