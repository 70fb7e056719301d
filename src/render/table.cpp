#include "benched/render/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "benched/base/text.h"
#include "benched/base/unicode.h"

namespace benched {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t comfortable_width = 30;
constexpr std::size_t least_width = 8;

std::size_t total_width(const std::vector<std::size_t>& widths) {
  std::size_t total = 0;
  for (const std::size_t width : widths) total += width > 0 ? width + gap : 0;
  return total > 0 ? total - gap : 0;
}

/// Up to a separator. A lone name keeps all but its executable.
std::string start_shared_by(const Strings& names) {
  std::string_view shared = names.empty() ? std::string_view() : names.front();
  for (const std::string& name : names)
    shared = {shared.begin(), std::ranges::mismatch(shared, name.substr(0, name.size() - 1)).in1};
  shared = shared.substr(0, shared.find("…"));
  return std::string(shared.substr(0, shared.find_last_of(names.size() > 1 ? ":/_" : ":") + 1));
}

}  // namespace

std::string start_worth_dropping(const Strings& ids) {
  constexpr std::size_t long_start = 16;
  const std::string start = start_shared_by(ids);
  const std::size_t executable = has_substring(start, "::") ? start.find("::") + 2 : 0;
  return ids.size() > 1 && start.size() - executable >= long_start ? start
                                                                   : start.substr(0, executable);
}

std::string styled(const std::string& text, Style style, const os::Terminal& terminal) {
  constexpr std::array codes{0, 1, 2, 31, 32, 33};
  if (!terminal.colour || style == Style::plain || text.empty()) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)),
                     printable(text));
}

std::string indented(const std::string& text, std::size_t indent) {
  Strings lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n" + std::string(indent, ' '));
}

std::string paragraph(const std::string& text, std::size_t indent, Style style,
                      const os::Terminal& terminal) {
  Strings lines;
  for (const std::string& word : split(printable(text), ' ')) {
    const bool fits = !lines.empty() && indent + display_width(lines.back() + " " + word) <=
                                            terminal.columns.value_or(SIZE_MAX);
    if (fits) {
      lines.back() += " " + word;
    } else if (!word.empty()) {
      lines.push_back(word);
    }
  }
  std::string result;
  for (const std::string& line : lines) {
    result += std::string(indent, ' ') + styled(line, style, terminal) + "\n";
  }
  return result;
}

void Table::add_row(std::vector<Cell> cells) {
  cells.resize(columns_.size());
  for (Cell& cell : cells) cell.text = printable(cell.text);
  lines_.push_back({std::move(cells)});
}

void Table::add_heading(const std::string& text) { lines_.push_back({{}, text}); }

std::vector<std::size_t> Table::full_widths() const {
  std::vector<std::size_t> widths(columns_.size());
  for (const Line& line : lines_) {
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      if (line.cells[i].text.empty()) continue;
      widths[i] =
          std::max({widths[i], display_width(line.cells[i].text), columns_[i].title.size()});
    }
  }
  return widths;
}

std::string Table::drop_shared_start(const os::Terminal& terminal) {
  std::vector<std::size_t> widths = full_widths();
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].squeeze == Squeeze::wrap) widths[i] = 0;
  }
  if (columns_.front().squeeze != Squeeze::name ||
      total_width(widths) <= terminal.columns.value_or(SIZE_MAX))
    return {};
  Strings names;
  for (const Line& line : lines_) {
    if (!line.cells.empty()) names.push_back(line.cells.front().text);
  }
  const std::string start = start_shared_by(names);
  const std::size_t end = start.size();
  const std::size_t indent = std::min(start.find_first_not_of(' '), end);
  for (Line& line : lines_) {
    if (!line.cells.empty()) line.cells.front().text.erase(indent, end - indent);
  }
  return start.substr(indent);
}

std::vector<std::size_t> Table::fit_widths(const os::Terminal& terminal) const {
  std::vector<std::size_t> widths = full_widths();
  const auto squeeze = [&](Squeeze kind, std::size_t floor) {
    for (std::size_t i = columns_.size(); i-- > 0;) {
      const std::size_t total = total_width(widths);
      const std::size_t room = terminal.columns.value_or(total);
      if (total <= room ||
          (columns_[i].squeeze == Squeeze::name ? Squeeze::shorten : columns_[i].squeeze) != kind ||
          widths[i] <= floor)
        continue;
      widths[i] = floor == 0 ? 0 : widths[i] - std::min(total - room, widths[i] - floor);
    }
  };
  squeeze(Squeeze::wrap, 0);
  squeeze(Squeeze::shorten, comfortable_width);
  squeeze(Squeeze::drop_first, 0);
  squeeze(Squeeze::drop, 0);
  squeeze(Squeeze::shorten, least_width);
  return widths;
}

std::string Table::render_cells(const std::vector<Cell>& cells,
                                const std::vector<std::size_t>& widths,
                                const os::Terminal& terminal) const {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (widths[i] == 0) continue;
    const std::string text = shorten(cells[i].text, widths[i]);
    const std::string padding(widths[i] - std::min(widths[i], display_width(text)), ' ');
    const std::string shown = styled(text, cells[i].style, terminal);
    line += columns_[i].align == Align::right ? padding + shown : shown + padding;
    line.append(gap, ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line + "\n";
}

std::string Table::render(const os::Terminal& terminal) const {
  if (lines_.empty()) return {};
  Table shorter = *this;
  const std::string start = dropped_start_ + shorter.drop_shared_start(terminal);
  return paragraph(start.empty() ? "" : "Each name starts with " + start, 0, Style::dim, terminal) +
         shorter.render_lines(terminal);
}

std::string Table::render_lines(const os::Terminal& terminal) const {
  const std::vector<std::size_t> widths = fit_widths(terminal);
  std::vector<Cell> titles;
  titles.reserve(columns_.size());
  for (const Column& column : columns_) titles.push_back({column.title, Style::bold});
  std::string text = render_cells(titles, widths, terminal);
  for (const Line& line : lines_) {
    if (line.cells.empty()) {
      text += paragraph(line.heading, 0, Style::bold, terminal);
      continue;
    }
    text += render_cells(line.cells, widths, terminal);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (widths[i] > 0 || columns_[i].squeeze != Squeeze::wrap) continue;
      text += paragraph(line.cells[i].text, 2 * gap, line.cells[i].style, terminal);
    }
    for (const std::string& detail : line.details) text += list_item(detail, terminal);
  }
  return text;
}

std::string list_item(const std::string& text, const os::Terminal& terminal) {
  std::string item = paragraph(text, 4, Style::plain, terminal);
  return item.empty() ? item : item.replace(2, 1, "-");
}

}  // namespace benched
