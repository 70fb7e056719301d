#include "benched/export/table.h"

#include "benched/base/error.h"
#include "benched/base/unicode.h"
#include "benched/formats/benchmark_name.h"

namespace benched {
namespace {

/// Takes the text up to `end`, and that too, off `rest`.
std::string_view take_until(char end, std::string_view& rest) {
  const std::string_view part = rest.substr(0, rest.find(end));
  rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  return part;
}

/// For rows that have every column. It is written so that the compiler vectorizes it.
void punctuate_as_csv(std::string& cells) {
  for (char& letter : cells) {
    const char own = letter == row_end ? '\n' : letter;
    letter = letter == cell_separator ? ',' : own;
  }
}

}  // namespace

ExportTable::ExportTable(CellSyntax syntax)
    : syntax_(syntax),
      spool_(scratch_.path() / "rows", std::ios::in | std::ios::out | std::ios::trunc) {
  // It stays open, and so needs no clearing up after Ctrl-C.
  fs::remove_all(scratch_.path());
  for (const SeenColumn& column : fixed_columns()) types_[column.key] = column.type;
}

void ExportTable::add(const ExportRows& rows) {
  Keys keys;
  for (const SeenColumn& column : rows.columns) {
    SeenType& type = types_[keys.emplace_back(column.key)];
    type = common_type(type, column.type);
  }
  blocks_.push_back({&*layouts_.insert(std::move(keys)).first, rows.cells.size()});
  row_count_ += rows.count;
  spool_.write(rows.cells.data(), std::ssize(rows.cells));
  check_spool();
}

void ExportTable::check_spool() const {
  if (spool_) return;
  const std::string reason = os::last_error();
  throw system_error("cannot keep the rows in {}: {}; set TMPDIR to a folder with room for them",
                     scratch_.path().parent_path().string(), reason);
}

std::vector<ExportColumn> ExportTable::columns() const {
  std::vector<ExportColumn> all;
  std::set<std::string> taken;
  for (const auto& [key, type] : types_) {
    const auto& [section, name, field] = key;
    const std::string title =
        with_free_suffix(printable(field.empty() ? name : fmt::format("{}.{}", name, field)),
                         [&](const std::string& candidate) {
                           return candidate.empty() || taken.contains(to_lower(candidate));
                         });
    taken.insert(to_lower(title));
    all.push_back({title, type.value_or(usual_type(key))});
  }
  return all;
}

std::string ExportTable::lines_of(std::string_view cells, const Keys& keys,
                                  const Strings& prefixes) const {
  const bool is_json = syntax_ == CellSyntax::json;
  std::vector<bool> is_present;
  is_present.reserve(types_.size());
  for (const auto& [key, type] : types_)
    is_present.push_back(std::ranges::binary_search(keys, key));
  std::string text;
  while (!cells.empty()) {
    std::string_view row = take_until(row_end, cells);
    for (std::size_t column = 0; column < prefixes.size(); ++column) {
      const std::string_view cell = is_present[column] ? take_until(cell_separator, row) : "";
      text.append(prefixes[column]).append(is_json && cell.empty() ? "null" : cell);
    }
    text += is_json ? "}\n" : "\n";
  }
  return text;
}

void ExportTable::write(const std::function<void(const std::string&)>& take) {
  const bool is_json = syntax_ == CellSyntax::json;
  Strings titles;
  Strings prefixes;
  for (const ExportColumn& column : columns()) {
    append_cell(titles.emplace_back(), column.title, syntax_);
    const std::string first = is_json ? "{" : "";
    prefixes.push_back((prefixes.empty() ? first : ",") + (is_json ? titles.back() + ":" : ""));
  }
  if (!is_json) take(join(titles, ",") + "\n");
  spool_.seekg(0);
  std::string cells;
  for (const Block& block : blocks_) {
    cells.resize(block.size);
    spool_.read(cells.data(), std::ssize(cells));
    check_spool();
    if (!is_json && block.keys->size() == types_.size()) {
      punctuate_as_csv(cells);
      take(cells);
    } else {
      take(lines_of(cells, *block.keys, prefixes));
    }
  }
}

}  // namespace benched
