#pragma once

#include <string>
#include <vector>

#include "benched/base/sink.h"
#include "benched/os/files.h"

/// Runs a user's program that writes a report in a format of its own.
namespace benched {

/// `benched-report-NAME` on the PATH. Nothing when there is none.
std::optional<fs::path> find_reporter(const std::string& name);

struct ReporterOutput {
  std::string printed;
  /// Those in the folder that it made or changed.
  std::vector<fs::path> files;
};

ReporterOutput run_reporter(const fs::path& program, const std::string& report_json,
                            const fs::path& folder, Sink& sink);

}  // namespace benched
