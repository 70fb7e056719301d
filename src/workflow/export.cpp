#include "benched/workflow/export.h"

#include "benched/formats/bmf.h"
#include "benched/query/history.h"
#include "benched/report/export_text.h"
#include "benched/workflow/compare.h"
#include "parquet.h"

namespace benched {
namespace {

using Write = std::function<void(const std::string&)>;

/// Empties `file` at once. Without one, it prints.
Write open_output(const fs::path& file, const Write& print) {
  if (file.empty()) return print;
  os::write_file(file, "");
  return [file](const std::string& text) { os::append_file(file, text); };
}

/// The runs to export, which can be gone through more than once.
class Source {
 public:
  Source(const Config& config, const ExportRequest& request, Sink& sink) : lens_(config) {
    if (request.run) {
      single_ = find_run(config, *request.run, request.filter, sink);
    } else {
      history_.emplace(config, lens_, request.filter, sink);
    }
  }

  std::vector<Error> each_run(const std::function<void(const Run&)>& take) {
    if (history_) return history_->each_run(take);
    take(single_);
    return {};
  }

  [[nodiscard]] std::string advice() const {
    return history_ ? history_->advice() : "that run has no benchmarks";
  }

 private:
  Lens lens_;
  std::optional<History> history_;
  Run single_;
};

std::vector<Error> export_table(const Config& config, const ExportRequest& request,
                                const Write& print, Sink& sink) {
  std::optional<ParquetWriter> parquet;
  if (request.format == ExportFormat::parquet) parquet.emplace();
  Source source(config, request, sink);
  ExportTable table(catalog_of(config));
  std::size_t rows = 0;
  source.each_run([&](const Run& run) {
    table.learn(run);
    rows += run.measurements.size();
  });

  const std::vector<ExportColumn> columns = table.columns();
  const bool is_json = request.format == ExportFormat::jsonl;
  const Formulas formulas = parquet ? Formulas::as_they_are : Formulas::guarded;
  const Write write = open_output(parquet ? parquet->csv_file() : request.output, print);
  if (!is_json) write(csv_header(columns, formulas));
  std::vector<Error> unreadable = source.each_run([&](const Run& run) {
    std::string text;
    for (const ExportRow& row : table.rows(run))
      text += is_json ? json_line(columns, row) : csv_line(row, formulas);
    write(text);
  });
  if (parquet) parquet->write(columns, request.output);
  if (rows == 0) sink.warn("nothing to export: " + source.advice());
  if (!request.output.empty())
    sink.note(fmt::format("wrote {} to {}", count_of(rows, "row"), request.output.string()));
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
