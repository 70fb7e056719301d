#pragma once

#include <string>

#include "benched/os/terminal.h"
#include "benched/trend/changes.h"

/// What `benched changes` prints.
namespace benched {

struct ChangeHistory {
  Report report;
  Findings findings;
  /// Why it cannot pass, beside the changes that fail the gate.
  std::vector<Error> failures;
};

/// Whether the gate passed, and how many benchmarks it judged. Empty without a gate.
std::string gate_summary(const ChangeHistory& history);

std::string render_changes(const ChangeHistory& history, const os::Terminal& terminal);
std::string render_changes_markdown(const ChangeHistory& history);
std::string render_changes_json(const ChangeHistory& history);

}  // namespace benched
