// Before 1.5, and in CSV, only its name shows that a row is an aggregate. A benchmark may well be
// called BM_x_mean, so a row counts as one only within a whole block: the mean, then the others.
#include "benchmark_rows.h"
#include "record_fields.h"

namespace benched {
namespace {

Value field_of(const Record& record, std::string_view key) {
  const auto found = std::ranges::find(record, key, &Record::value_type::first);
  return found != record.end() ? found->second : Value();
}

std::string name_at(const std::vector<Record>& rows, std::size_t at) {
  return at < rows.size() ? to_text(field_of(rows[at], "name")) : "";
}

/// The benchmark whose aggregates start here, or nothing.
std::optional<std::string> block_at(const std::vector<Record>& rows, std::size_t at) {
  const std::string first = name_at(rows, at);
  if (!first.ends_with("_mean")) return std::nullopt;
  const std::string name = first.substr(0, first.rfind('_'));
  const std::size_t spread = at + (name_at(rows, at + 1) == name + "_median" ? 2 : 1);
  const bool is_block = name_at(rows, spread) == name + "_stddev" &&
                        field_of(rows[spread], "iterations") == field_of(rows[at], "iterations");
  return is_block ? std::optional(name) : std::nullopt;
}

/// The library's own, and then the user's, which have the same iterations and do not repeat.
Strings suffixes_at(const std::vector<Record>& rows, std::size_t start, const std::string& name) {
  Strings suffixes;
  for (std::size_t at = start; name_at(rows, at).starts_with(name + "_"); ++at) {
    const std::string suffix = name_at(rows, at).substr(name.size() + 1);
    const bool is_past_own = contains(suffixes, "stddev");
    const bool is_benchmark =
        field_of(rows[at], "iterations") != field_of(rows[start], "iterations") ||
        name_at(rows, at + 1) == name_at(rows, at) || block_at(rows, at);
    if (contains(suffixes, suffix) || (is_past_own && is_benchmark)) break;
    suffixes.push_back(suffix);
  }
  return suffixes;
}

void mark(Record& row, const std::string& name, const std::string& aggregate) {
  take_text(row, "run_type");
  row.insert(row.begin(),
             {{"run_name", name}, {"run_type", "aggregate"}, {"aggregate_name", aggregate}});
}

}  // namespace

void mark_suffix_aggregates(std::vector<Record>& rows) {
  if (std::ranges::any_of(rows,
                          [](const Record& row) { return field_of(row, "run_name") != Value(); })) {
    return;
  }
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::string shown = name_at(rows, at);
    const std::size_t cut = shown.rfind('_');
    if (field_of(rows[at], "big_o") != Value() ||
        (shown.ends_with("_RMS") && field_of(rows[at], "rms") != Value())) {
      mark(rows[at], shown.substr(0, cut), shown.substr(cut + 1));
    }
    const auto name = block_at(rows, at);
    if (!name) continue;
    const Strings suffixes = suffixes_at(rows, at, *name);
    for (const std::string& suffix : suffixes) {
      // Only releases that have a cv count repetitions there, and most of them scale the cv
      // wrongly.
      if (!contains(suffixes, "cv")) take_number(rows[at], "iterations");
      mark(rows[at], *name, suffix);
      if (suffix == "cv") rows[at].clear();
      ++at;
    }
    --at;
  }
  std::erase_if(rows, [](const Record& row) { return row.empty(); });
}

}  // namespace benched
