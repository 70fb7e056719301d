#pragma once

#include <string>
#include <vector>

#include "benched/os/terminal.h"

/// Lays out tables and paragraphs to fit a terminal.
namespace benched {

enum class Style { plain, bold, dim, red, green, yellow };

/// Escapes `text`, and colours it where the terminal allows.
std::string styled(const std::string& text, Style style, const os::Terminal& terminal);

/// Escapes each line of `text`, and indents all but the first.
std::string indented(const std::string& text, std::size_t indent);

struct Cell {
  std::string text;
  Style style = Style::plain;
};

enum class Align { left, right };

/// What becomes of a column when the terminal is too narrow.
enum class Squeeze {
  keep,
  /// Cut in the middle, down to a readable minimum.
  shorten,
  /// The same, once the start that all its cells share has gone to a line above the table.
  name,
  /// The rightmost of these goes first.
  drop,
  /// Goes before any column that is marked `drop`.
  drop_first,
  /// Moved to lines of its own under each row.
  wrap,
};

struct Column {
  std::string title;
  Align align = Align::left;
  Squeeze squeeze = Squeeze::keep;
};

/// The executable that all these ids share, or more where that is long.
std::string start_worth_dropping(const Strings& ids);

/// Text in columns. Cells are escaped, and a column with nothing in it is left out.
class Table {
 public:
  /// `dropped_start` is what the caller has taken off each name.
  explicit Table(std::vector<Column> columns, std::string dropped_start = "")
      : columns_(std::move(columns)), dropped_start_(std::move(dropped_start)) {}

  void add_row(std::vector<Cell> cells);
  /// A line across all columns.
  void add_heading(const std::string& text);
  /// A line under the last row, that belongs to it.
  void add_detail(const std::string& text) { lines_.back().details.push_back(text); }

  [[nodiscard]] std::string render(const os::Terminal& terminal) const;

 private:
  struct Line {
    std::vector<Cell> cells;
    std::string heading;
    std::vector<std::string> details;
  };

  /// Takes it off the first column's cells, where the table would otherwise lose anything.
  std::string drop_shared_start(const os::Terminal& terminal);
  [[nodiscard]] std::vector<std::size_t> full_widths() const;
  [[nodiscard]] std::string render_lines(const os::Terminal& terminal) const;
  /// 0 for a column that is not shown in its place.
  [[nodiscard]] std::vector<std::size_t> fit_widths(const os::Terminal& terminal) const;
  [[nodiscard]] std::string render_cells(const std::vector<Cell>& cells,
                                         const std::vector<std::size_t>& widths,
                                         const os::Terminal& terminal) const;

  std::vector<Column> columns_;
  std::string dropped_start_;
  std::vector<Line> lines_;
};

/// Escapes `text`, and breaks it at spaces to fit the terminal. Every line gets `indent`.
std::string paragraph(const std::string& text, std::size_t indent, Style style,
                      const os::Terminal& terminal);

/// A paragraph behind a dash.
std::string list_item(const std::string& text, const os::Terminal& terminal);

}  // namespace benched
