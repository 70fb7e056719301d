#pragma once

#include <fstream>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "benched/export/rows.h"
#include "benched/os/files.h"

/// Joins the rows of many runs into one table.
namespace benched {

struct ExportColumn {
  std::string title;
  ColumnType type = ColumnType::text;
};

/// The rows of many runs under one header. They wait in a temporary file until all the columns are
/// known, so that no run is read twice and none is held in memory.
class ExportTable {
 public:
  explicit ExportTable(CellSyntax syntax);

  void add(const ExportRows& rows);
  [[nodiscard]] std::size_t row_count() const { return row_count_; }

  /// No two titles are equal, even in different case.
  [[nodiscard]] std::vector<ExportColumn> columns() const;
  /// As CSV or JSON Lines, a piece at a time.
  void write(const std::function<void(const std::string&)>& take);

 private:
  using Keys = std::vector<ColumnKey>;
  struct Block {
    const Keys* keys;
    std::size_t size;
  };

  [[nodiscard]] std::string lines_of(std::string_view cells, const Keys& keys,
                                     const Strings& prefixes) const;
  void check_spool() const;

  CellSyntax syntax_;
  std::map<ColumnKey, SeenType> types_;
  std::set<Keys> layouts_;
  std::vector<Block> blocks_;
  std::size_t row_count_ = 0;
  os::TemporaryFolder scratch_;
  std::fstream spool_;
};

}  // namespace benched
