#include "benched/export/rows.h"

#include <cmath>

#include "benched/model/fingerprint.h"

namespace benched {
namespace {

using KeyView = std::tuple<int, std::string_view, std::string_view>;

// Each of the fixed columns is a section of its own, in front of these.
constexpr int label_section = 100;
constexpr int subject_label_section = 101;
constexpr int parameter_section = 102;
constexpr int time_section = 103;
constexpr int measure_section = 104;

CellValue known(std::string_view text) { return text.empty() ? CellValue() : CellValue(text); }
CellValue finite(double number) { return std::isfinite(number) ? CellValue(number) : CellValue(); }

void each_run_cell(const RunHeader& run, const Measurement& measurement, const auto& take) {
  using enum ColumnType;
  const Executable* executable = run.executable_of(measurement);
  const Machine& machine = run.machine_of(measurement);
  const Identity& subject = run.subject;
  take("run_id", text, run.run_id);
  take("started_at", timestamp, format_timestamp(run.started_at));
  take("run_status", text, name_of(run.status));
  take("kind", text, name_of(run.kind));
  take("origin", text, name_of(run.origin));
  take("quick", boolean, run.mode.quick);
  take("suite_name", text, known(run.suite.name));
  take("suite_revision", text, known(run.suite.revision));
  take("subject_name", text, known(subject.name));
  take("subject_version", text, known(subject.version));
  take("subject_revision", text, known(subject.revision));
  take("branch", text, known(subject.branch.empty() ? run.suite.branch : subject.branch));
  take("dirty", boolean, subject.dirty ? CellValue(*subject.dirty) : CellValue());
  take("commit_date", timestamp,
       known(subject.commit_date ? format_timestamp(*subject.commit_date) : ""));
  take("machine", text, known(machine.id));
  take("machine_fingerprint", text, known(machine.fingerprint));
  take(
      "toolchain", text,
      known(executable != nullptr ? trim(toolchain_name(*executable) + " " + executable->build_type)
                                  : ""));
}

void each_measurement_cell(const Measurement& one, const auto& take) {
  using enum ColumnType;
  take("id", text, one.id);
  take("name", text, one.name);
  take("family", text, one.family);
  take("group", text, known(one.group));
  take("status", text, name_of(one.status));
  take("message", text, known(one.message));
  take("label", text, known(one.label));
  take("threads", integer, one.threads);
  take("repetitions", integer, one.repetitions);
}

SeenType type_of(const CellValue& value) {
  using enum ColumnType;
  constexpr std::array<SeenType, 5> types{std::nullopt, boolean, integer, number, text};
  return types.at(value.index());
}

/// Collects the cells that are not fixed, whose columns are known only after the last row.
class Sheet {
 public:
  Sheet(const MeasureCatalog& catalog, CellSyntax syntax) : catalog_(&catalog), syntax_(syntax) {}

  void add_row(const RunHeader& run, const Measurement& measurement) {
    for (const auto& [key, value] : run.suite.labels) add({label_section, "label", key}, value);
    for (const auto& [key, value] : run.subject.labels)
      add({subject_label_section, "subject_label", key}, value);
    for (const auto& [key, value] : measurement.parameters) {
      add({parameter_section, "parameter", key},
          std::visit([](const auto& held) { return CellValue(held); }, value));
    }
    for (const auto& [name, measure] : measurement.measures)
      add_measure(measurement, name, measure);
    row_ends_.push_back(cells_.size());
  }

  /// Call it after the last row, and before `append_row`.
  std::vector<SeenColumn> sorted_columns() {
    std::vector<SeenColumn> sorted = columns_;
    std::ranges::sort(sorted, {}, &SeenColumn::key);
    for (const SeenColumn& column : columns_) {
      places_.push_back(std::ranges::lower_bound(sorted, column.key, {}, &SeenColumn::key) -
                        sorted.begin());
    }
    return sorted;
  }

  void append_row(std::string& text, std::size_t row) {
    in_order_.assign(columns_.size(), {});
    for (std::size_t i = row > 0 ? row_ends_[row - 1] : 0; i < row_ends_[row]; ++i) {
      const Cell& cell = cells_[i];
      in_order_[places_[cell.column]] = std::string_view(texts_).substr(cell.start, cell.size);
    }
    for (const std::string_view cell : in_order_) text.append(cell).push_back(cell_separator);
  }

  [[nodiscard]] std::size_t size() const { return texts_.size() + cells_.size(); }

 private:
  struct Cell {
    std::size_t column;
    std::size_t start;
    std::size_t size;
  };

  void add_measure(const Measurement& measurement, const std::string& name,
                   const Measure& measure) {
    const auto cell = [&](std::string_view field, const CellValue& value) {
      add({name == time_measure ? time_section : measure_section, name, field}, value);
    };
    const Reading reading =
        read_metric(measurement, metric_of(name, *catalog_)).value_or(Reading{});
    cell("", finite(reading.value));
    cell("unit", known(reading.unit));
    cell("samples", std::ssize(measure.samples));
    constexpr auto taken = std::to_array<std::string_view>({lone_value, "", "unit", "samples"});
    for (const auto& [statistic, value] : measure.stats) {
      if (!contains(taken, statistic)) cell(statistic, finite(value));
    }
    const Bounds bounds = measure.bounds.value_or(Bounds{});
    if (bounds.lower) cell("lower", finite(*bounds.lower));
    if (bounds.upper) cell("upper", finite(*bounds.upper));
  }

  /// Rows mostly have the same cells in the same order, so the next column is tried first.
  std::size_t column_of(const KeyView& key) {
    const std::size_t next = cells_.empty() ? 0 : cells_.back().column + 1;
    if (next < columns_.size() && columns_[next].key == key) return next;
    const auto found = indexes_.find(key);
    if (found != indexes_.end()) return found->second;
    columns_.push_back({ColumnKey(key)});
    return indexes_[columns_.back().key] = columns_.size() - 1;
  }

  void add(const KeyView& key, const CellValue& value) {
    const std::size_t column = column_of(key);
    columns_[column].type = common_type(columns_[column].type, type_of(value));
    const std::size_t start = texts_.size();
    append_cell(texts_, value, syntax_);
    cells_.push_back({column, start, texts_.size() - start});
  }

  const MeasureCatalog* catalog_;
  CellSyntax syntax_;
  std::vector<SeenColumn> columns_;
  std::map<ColumnKey, std::size_t, std::less<>> indexes_;
  std::string texts_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> row_ends_;
  std::vector<std::size_t> places_;
  std::vector<std::string_view> in_order_;
};

}  // namespace

std::vector<SeenColumn> fixed_columns() {
  std::vector<SeenColumn> columns;
  const auto add = [&](const char* title, ColumnType type, const CellValue& /*value*/) {
    columns.push_back({{static_cast<int>(columns.size()), title, ""}, type});
  };
  each_run_cell({}, {}, add);
  each_measurement_cell({}, add);
  return columns;
}

ExportRows export_rows(const Run& run, const MeasureCatalog& catalog, CellSyntax syntax) {
  Sheet sheet(catalog, syntax);
  for (const Measurement& measurement : run.measurements) sheet.add_row(run.header, measurement);
  ExportRows rows{fixed_columns()};
  std::ranges::move(sheet.sorted_columns(), std::back_inserter(rows.columns));
  rows.cells.reserve(2 * sheet.size());
  const auto writer_to = [syntax](std::string& text) {
    return [&text, syntax](const char* /*title*/, ColumnType /*type*/, const CellValue& value) {
      append_cell(text, value, syntax);
      text += cell_separator;
    };
  };
  std::map<std::pair<const Machine*, const Executable*>, std::string> starts;
  for (const Measurement& one : run.measurements) {
    std::string& start = starts[{&run.header.machine_of(one), run.header.executable_of(one)}];
    if (start.empty()) each_run_cell(run.header, one, writer_to(start));
    rows.cells += start;
    each_measurement_cell(one, writer_to(rows.cells));
    sheet.append_row(rows.cells, rows.count++);
    rows.cells.back() = row_end;
  }
  return rows;
}

SeenType common_type(SeenType first, SeenType second) {
  const auto is_numeric = [](ColumnType type) {
    return type == ColumnType::integer || type == ColumnType::number;
  };
  if (!first || !second || first == second) return first ? first : second;
  return is_numeric(*first) && is_numeric(*second) ? ColumnType::number : ColumnType::text;
}

ColumnType usual_type(const ColumnKey& key) {
  const auto& [section, name, field] = key;
  return section >= time_section && field != "unit" ? ColumnType::number : ColumnType::text;
}

}  // namespace benched
