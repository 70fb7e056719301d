#pragma once

#include <vector>

#include "benched/export/table.h"
#include "benched/os/files.h"

/// Parquet output for `benched export`.
namespace benched {

/// Has the duckdb program turn a CSV file into typed Parquet.
class ParquetWriter {
 public:
  /// Throws when the program is missing.
  ParquetWriter();

  /// Where the table goes first, with a header.
  [[nodiscard]] fs::path csv_file() const { return scratch_.path() / "rows.csv"; }
  void write(const std::vector<ExportColumn>& columns, const fs::path& output) const;

 private:
  fs::path program_;
  os::TemporaryFolder scratch_;
};

}  // namespace benched
