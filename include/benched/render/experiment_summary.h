#pragma once

#include <array>
#include <string>
#include <vector>

#include "benched/model/run.h"
#include "benched/os/terminal.h"

/// An experiment's runs side by side. All of it comes from their documents, in which a timeline is
/// called ROUND/memory/KIND or ROUND/phase/NAME.
namespace benched {

inline constexpr std::array phase_figures{"mean", "deviation", "count", "max"};
/// "phase_solve_mean"
std::string phase_measure(const std::string& phase, const std::string& figure);

struct ExperimentSummary {
  struct NamedRun {
    std::string name;
    Run run;
  };

  std::string title;
  /// Why the experiment stopped. Empty if it did not.
  std::string failure;
  std::vector<NamedRun> runs;
  /// Those that the terminal got.
  Strings warnings;

  /// A name that is taken gets a suffix.
  void add(const std::string& name, Run run);
  /// In the order in which they first start.
  [[nodiscard]] Strings phases() const;
  /// The measures that belong to no phase, the usual ones first.
  [[nodiscard]] Strings totals() const;
};

std::string render_experiment(const ExperimentSummary& summary, const os::Terminal& terminal);
/// `output` is its folder, or empty.
std::string render_experiment_json(const ExperimentSummary& summary, const std::string& output);
/// One file, which needs no other.
std::string render_experiment_page(const ExperimentSummary& summary);

}  // namespace benched
