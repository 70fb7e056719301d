#pragma once

#include <functional>
#include <string>

#include "benched/trend/report.h"

/// Writes the JSON that pages, reporters and `--input` read.
namespace benched {

/// Takes one file of a report, by its path within the output folder.
using EmitFile = std::function<void(const std::string& path, const std::string& content)>;

/// All of it in one document.
std::string report_json(const Report& report);

/// report.json for a page. A large report's series go to files beside it, which are loaded on
/// demand.
std::string page_json(const Report& report, const EmitFile& emit_part);

/// A page that was opened from disk may load scripts, but no JSON.
std::string as_script(const std::string& json);

}  // namespace benched
