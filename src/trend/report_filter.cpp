#include "report_filter.h"

#include <nlohmann/json.hpp>
#include <set>

#include "benched/plugins/plugins.h"

namespace benched {

bool is_filtered_by_plugins(const Config& config, const ReportRequest& request, Sink& sink) {
  return request.is_for_readers && Plugins(config, sink).has(Hook::before_report);
}

void filter_by_plugins(Report& report, const Config& config, const ReportRequest& request,
                       Sink& sink) {
  if (!is_filtered_by_plugins(config, request, sink)) return;
  Json runs = Json::array();
  for (const ReportRun& run : report.runs) {
    runs.push_back({{"run_id", run.id},
                    {"date", format_timestamp(run.date)},
                    {"status", name_of(run.status)},
                    {"quick", run.quick},
                    {"version", run.version},
                    {"revision", run.revision},
                    {"branch", run.branch},
                    {"dirty", run.dirty},
                    {"labels", run.labels}});
  }
  const Strings ids = Plugins(config, sink).before_report(std::move(runs));
  const std::set<std::string> kept(
      ids.end() - std::min<std::ptrdiff_t>(std::ssize(ids), request.latest.value_or(INT64_MAX)),
      ids.end());
  for (ReportBenchmark& benchmark : report.benchmarks) {
    std::size_t newest = 0;
    for (Series& series : benchmark.series) {
      std::erase_if(series.points,
                    [&](const Point& point) { return !kept.contains(report.runs[point.run].id); });
      for (const Point& point : series.points) newest = std::max<std::size_t>(newest, point.run);
    }
    if (!request.latest_per_benchmark) continue;
    for (Series& series : benchmark.series)
      std::erase_if(series.points, [&](const Point& point) { return point.run != newest; });
  }
  drop_unused(report);
}

}  // namespace benched
