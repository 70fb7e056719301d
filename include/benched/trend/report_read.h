#pragma once

#include <string_view>

#include "benched/os/files.h"
#include "benched/trend/report.h"

/// Reads a report back from its JSON, so that it can be shown in another format.
namespace benched {

/// What stands before the JSON in each part of a large report.
inline constexpr std::string_view script_start = "document.currentScript.benchedData=";

/// Whole or in parts. Throws an input error that names the key at fault.
Report read_report(const fs::path& file);

}  // namespace benched
