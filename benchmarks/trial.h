#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "benched/os/process.h"

/// One comparison of two copies of the kernels, by benched or by the usual methods.
namespace benched::accuracy {

struct Trial {
  /// See kernels.cpp.
  std::string base_plan;
  std::string head_plan;
  /// In percent.
  double threshold = 1.5;
  double budget_seconds = 2;
};

struct Findings {
  std::set<std::string> flagged;
  std::set<std::string> unchanged;
  std::set<std::string> undecided;
  std::map<std::string, double> ratios;
  double seconds = 0;
};

/// The robust standard deviation of one pair's ratio, in each trial, by kernel and schedule.
using Spreads = std::map<std::string, std::vector<double>>;

Findings run_ab(os::Launcher& launcher, const Trial& trial, Spreads& spreads);

struct SequentialFindings {
  Findings u_test;
  Findings bare_threshold;
};

/// Ten repetitions of base, then ten of head, in about the wall time that the budget gives `ab`.
SequentialFindings run_sequential(os::Launcher& launcher, const Trial& trial);

}  // namespace benched::accuracy
