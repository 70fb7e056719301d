#pragma once

#include <array>
#include <string>
#include <vector>

#include "benched/analysis/sensitivity.h"
#include "benched/model/context.h"
#include "benched/os/terminal.h"

/// The result of `benched doctor`, and how it is shown.
namespace benched {

struct Check {
  enum class Status { ok, advice, unknown };
  friend constexpr auto names_of(Status /*unused*/) {
    return std::array{"ok", "advice", "unknown"};
  }

  std::string name;
  Status status = Status::ok;
  std::string finding;
  /// What would help.
  std::string advice;
};

/// What `doctor` found.
struct Diagnosis {
  Machine machine;
  double budget_seconds = 0;
  std::vector<Sensitivity> noise;
  std::vector<Check> checks;
};

std::string render_diagnosis(const Diagnosis& diagnosis, const os::Terminal& terminal);
std::string render_diagnosis_json(const Diagnosis& diagnosis);

}  // namespace benched
