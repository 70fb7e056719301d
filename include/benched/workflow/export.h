#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "benched/base/error.h"
#include "benched/config/config.h"
#include "benched/query/filter.h"

/// The steps of `benched export`.
namespace benched {

enum class ExportFormat { csv, jsonl, parquet, bmf };
constexpr auto names_of(ExportFormat /*unused*/) {
  return std::array{"csv", "jsonl", "parquet", "bmf"};
}

struct ExportRequest {
  ExportFormat format = ExportFormat::csv;
  /// A selector or a result file. Without one, every run, or for BMF the latest.
  std::optional<std::string> run;
  Filter filter;
  /// Empty to print.
  fs::path output;
};

/// Holds one run at a time. Returns an error for each that could not be read, and was left out.
std::vector<Error> export_runs(const Config& config, const ExportRequest& request,
                               const std::function<void(const std::string&)>& print, Sink& sink);

}  // namespace benched
