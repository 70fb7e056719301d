#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "benched/analysis/comparison.h"
#include "benched/os/git.h"
#include "benched/os/terminal.h"
#include "benched/pairing/bisection.h"

/// What became of past commits in a backfill and in a bisection.
namespace benched {

enum class Backfilled { measured, already_measured, failed, unbuilt, no_benchmarks };
constexpr auto names_of(Backfilled /*unused*/) {
  return std::array{"measured", "already_measured", "failed", "unbuilt", "no_benchmarks"};
}

struct BackfillStep {
  os::Commit commit;
  Backfilled outcome = Backfilled::measured;
  /// Empty where there is no stored run.
  std::string run_id;
  std::string problem;
};

std::string render_backfill(const std::vector<BackfillStep>& steps, const os::Terminal& terminal);
std::string render_backfill_json(const std::vector<BackfillStep>& steps);

std::string render_bisection(const Bisection& bisection, const os::Terminal& terminal);
std::string render_bisection_json(const Bisection& bisection);

}  // namespace benched
