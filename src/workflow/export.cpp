#include "benched/workflow/export.h"

#include "benched/export/parquet.h"
#include "benched/export/table.h"
#include "benched/formats/bmf.h"
#include "benched/os/output_file.h"
#include "benched/query/history.h"
#include "benched/query/run_finder.h"
#include "benched/store/output_guard.h"

namespace benched {
namespace {

using Write = std::function<void(const std::string&)>;

/// Without a file, it prints.
void write_to(const fs::path& file, const Write& print,
              const std::function<void(const Write&)>& produce) {
  if (file.empty()) {
    produce(print);
    return;
  }
  os::OutputFile output(file);
  produce([&](const std::string& text) { output.write(text); });
  output.finish();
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
    return [&table, rows = export_rows(run, catalog, syntax)](const Run& /*run*/) {
      table.add(rows);
      return true;
    };
  });
  if (table.row_count() == 0) sink.warn("nothing to export: " + history.advice());
  if (table.row_count() > 0 && request.filter.is_empty()) reader.aliases().warn_of_unused(sink);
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
  write_to(parquet ? parquet->csv_file() : request.output, print,
           [&](const Write& write) { table.write(write); });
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
  OutputGuard(config, {request.run.value_or("")}).check(request.output);
  if (request.format != ExportFormat::bmf) return export_table(config, request, print, sink);
  const Run run = find_run(config, request.run.value_or("latest"), request.filter, sink);
  const std::string text = write_bmf(run, catalog_of(config), sink);
  write_to(request.output, print, [&](const Write& write) { write(text); });
  return {};
}

}  // namespace benched
