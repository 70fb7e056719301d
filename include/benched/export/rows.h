#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "benched/export/text.h"
#include "benched/model/metric.h"
#include "benched/model/run.h"

/// Flattens a run into one row for each measurement, with typed columns.
namespace benched {

enum class ColumnType { text, boolean, integer, number, timestamp };

/// A section, a name within it, and a field of that. Columns stand in this order.
using ColumnKey = std::tuple<int, std::string, std::string>;

/// Nothing while only nulls were seen.
using SeenType = std::optional<ColumnType>;

struct SeenColumn {
  ColumnKey key;
  SeenType type;
};

/// Neither byte occurs in UTF-8.
inline constexpr char cell_separator = '\xff';
inline constexpr char row_end = '\xfe';

/// A row for each measurement of one run, with only the columns that this run has.
struct ExportRows {
  std::vector<SeenColumn> columns;
  std::string cells;
  std::size_t count = 0;
};

ExportRows export_rows(const Run& run, const MeasureCatalog& catalog, CellSyntax syntax);

/// Those that every table starts with.
std::vector<SeenColumn> fixed_columns();

/// One that can hold both.
SeenType common_type(SeenType first, SeenType second);

/// For a column of nothing but nulls.
ColumnType usual_type(const ColumnKey& key);

}  // namespace benched
