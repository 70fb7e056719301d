#pragma once

#include <array>
#include <optional>
#include <vector>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/setup/program_source.h"

/// The steps of `benched init`.
namespace benched {

enum class CiService { github, gitlab };
constexpr auto names_of(CiService /*unused*/) { return std::array{"github", "gitlab"}; }

struct InitRequest {
  std::optional<CiService> ci;
  /// Whether files that are there, and differ, may be replaced.
  bool force = false;
  ProgramSource source;
};

struct InitResult {
  std::vector<fs::path> written;
  /// What is left for the user to do.
  Strings next_steps;
  /// Those that link Google Benchmark.
  Strings targets;
};

/// Writes a config and a pipeline that suit the project. When one is in the way, it writes neither.
InitResult init_project(const Config& config, const InitRequest& request, Sink& sink);

}  // namespace benched
