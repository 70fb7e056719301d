#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "benched/base/text.h"

/// CSV as programs and spreadsheets save it.
namespace benched {

struct CsvRow {
  std::size_t line = 0;
  /// Trimmed.
  Strings cells;

  /// Without the empty cells at its end.
  [[nodiscard]] std::size_t width() const;
};

/// Without blank rows. Throws for a quote that never closes.
std::vector<CsvRow> split_csv(std::string_view text, char separator);

/// A tab or a semicolon where that splits the last row, else a comma.
char csv_separator(std::string_view text);

/// From the row that has all these lower-case names on. Empty where there is none near the start.
/// A header that someone wrote in capitals gets its small letters back.
std::vector<CsvRow> table_with(std::string_view text, const Strings& names);

/// The filled cells of each row below the header, by column. The header may repeat, as it does
/// where several tables were written to one file. Throws for a row of another width, and for text
/// in one of `number_columns`. Those never group thousands, so a comma there becomes a point.
std::vector<std::map<std::string, std::string>> records_of(const std::vector<CsvRow>& table,
                                                           const Strings& number_columns);

/// Whether the cell could be a number in any country.
bool looks_numeric(std::string_view cell);

/// Reads the numbers of one file, which all have the same decimal mark.
class CsvNumbers {
 public:
  /// `cells` are all that should be numbers.
  CsvNumbers(const Strings& cells, char separator);

  /// Nothing unless it is a finite number. Throws where it could be two different ones.
  [[nodiscard]] std::optional<double> parse(const std::string& cell) const;

 private:
  /// Nothing where the file does not show it.
  std::optional<char> decimal_mark_;
};

}  // namespace benched
