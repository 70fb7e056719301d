#include "benched/workflow/export.h"

#include "benched/export/parquet.h"
#include "benched/export/table.h"
#include "benched/formats/bmf.h"
#include "benched/query/history.h"
#include "benched/query/run_finder.h"

namespace benched {
namespace {

using Write = std::function<void(const std::string&)>;

/// Empties `file` at once. Without one, it prints.
Write open_output(const fs::path& file, const Write& print) {
  if (file.empty()) return print;
  os::write_file(file, "");
  return [file](const std::string& text) { os::append_file(file, text); };
}

std::vector<Error> collect_rows(const Config& config, const ExportRequest& request,
                                CellSyntax syntax, ExportTable& table, Sink& sink) {
  const MeasureCatalog catalog = catalog_of(config);
  if (request.run) {
    table.add(export_rows(find_run(config, *request.run, request.filter, sink), catalog, syntax));
    if (table.row_count() == 0) sink.warn("nothing to export: that run has no benchmarks");
    return {};
  }
  RunReader reader(config);
  History history(config, reader, request.filter, sink);
  std::vector<Error> unreadable = history.each_run([&](const Run& run) {
    return [&table, rows = export_rows(run, catalog, syntax)] {
      table.add(rows);
      return true;
    };
  });
  if (table.row_count() == 0) sink.warn("nothing to export: " + history.advice());
  return unreadable;
}

std::vector<Error> export_table(const Config& config, const ExportRequest& request,
                                const Write& print, Sink& sink) {
  std::optional<ParquetWriter> parquet;
  if (request.format == ExportFormat::parquet) parquet.emplace();
  const CellSyntax csv = parquet ? CellSyntax::csv : CellSyntax::guarded_csv;
  const CellSyntax syntax = request.format == ExportFormat::jsonl ? CellSyntax::json : csv;
  ExportTable table(syntax);
  std::vector<Error> unreadable = collect_rows(config, request, syntax, table, sink);
  table.write(open_output(parquet ? parquet->csv_file() : request.output, print));
  if (parquet) parquet->write(table.columns(), request.output);
  if (!request.output.empty()) {
    sink.note(
        fmt::format("wrote {} to {}", count_of(table.row_count(), "row"), request.output.string()));
  }
  return unreadable;
}

}  // namespace

std::vector<Error> export_runs(const Config& config, const ExportRequest& request,
                               const Write& print, Sink& sink) {
  if (request.format == ExportFormat::parquet && request.output.empty()) {
    throw input_error("Parquet needs a file; name one with --output");
  }
  if (request.output.has_parent_path()) os::create_folders(request.output.parent_path());
  if (request.format != ExportFormat::bmf) return export_table(config, request, print, sink);
  const Run run = find_run(config, request.run.value_or("latest"), request.filter, sink);
  const std::string text = write_bmf(run, catalog_of(config), sink);
  open_output(request.output, print)(text);
  return {};
}

}  // namespace benched
