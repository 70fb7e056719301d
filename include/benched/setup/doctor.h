#pragma once

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/os/host.h"
#include "benched/setup/diagnosis.h"

/// The steps of `benched doctor`.
namespace benched {

/// Measures the noise for `budget_seconds` a workload, and looks at the machine and the build.
Diagnosis diagnose(const Config& config, double budget_seconds, Sink& sink);

std::vector<Check> check_machine(const os::Host& host, const os::CpuSettings& cpu, double load);

}  // namespace benched
