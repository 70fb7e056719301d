#pragma once

#include <array>
#include <string>
#include <vector>

#include "benched/analysis/sensitivity.h"
#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/model/context.h"
#include "benched/os/host.h"
#include "benched/os/terminal.h"

/// The steps of `benched doctor`, its result, and how that is shown.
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

/// Measures the noise for `budget_seconds` a workload, and looks at the machine and the build.
Diagnosis diagnose(const Config& config, double budget_seconds, Sink& sink);

std::vector<Check> check_machine(const os::Host& host, const os::CpuSettings& cpu, double load);

}  // namespace benched
