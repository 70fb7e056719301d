#include "benched/analysis/digest.h"

#include <cstring>

#include "benched/analysis/row_text.h"
#include "benched/base/units.h"

namespace benched {
namespace {

/// A table of up to this many rows is shown whole, since a summary would be no faster to read.
constexpr std::ptrdiff_t short_table = 8;
constexpr std::size_t smallest_family = 3;

bool has_moved(const Row& row) {
  return row.gate_failed || row.undecided || row.accepted || is_change(row.verdict);
}

/// True for a benchmark that was added or skipped, for example.
bool lacks_comparison(const Row& row) { return !has_moved(row) && !row.is_compared(); }

std::string span_of(double low, double high) {
  const std::string first = format_change(low);
  return first == format_change(high) ? first : first + " to " + format_change(high);
}

std::vector<Entry> gather_families(const std::vector<const Row*>& rows) {
  const auto key_of = [](const Row* row) {
    return std::tuple(row->section, row->family, row->metric, verdict_word(*row), row->gate_failed,
                      row->accepted, row->base > 0, row->interval.has_value(),
                      has_moved(*row) && row->ratio ? "" : row->id);
  };
  std::map<decltype(key_of(nullptr)), Entry> families;
  for (const Row* row : rows) families[key_of(row)].rows.push_back(row);
  std::vector<Entry> entries;
  for (const Row* row : rows) {
    const Entry& family = families.at(key_of(row));
    if (family.rows.size() < smallest_family) {
      entries.push_back({{row}});
    } else if (row == &family.worst()) {
      entries.push_back(family);
    }
  }
  return entries;
}

}  // namespace

std::string Entry::name() const {
  if (!is_family()) return worst().id;
  const auto [least, most] = std::ranges::minmax(rows, [](const Row* one, const Row* other) {
    return strverscmp(one->id.c_str(), other->id.c_str()) < 0;
  });
  const Strings first = split(least->id, '/');
  const Strings last = split(most->id, '/');
  const auto [from, to] = std::ranges::mismatch(first, last);
  const auto [from_end, to_end] = std::mismatch(first.rbegin(), std::reverse_iterator(from),
                                                last.rbegin(), std::reverse_iterator(to));
  const std::string span =
      join({from, from_end.base()}, "/") + "…" + join({to, to_end.base()}, "/");
  return join_known(
      {join({first.begin(), from}, "/"), span, join({from_end.base(), first.end()}, "/")}, "/");
}

std::string Entry::change() const {
  if (!is_family()) return change_text(worst());
  const auto [least, most] = std::ranges::minmax(rows, {}, &Row::change);
  return span_of(least->change(), most->change());
}

std::string Entry::interval() const {
  Row widest = worst();
  for (const Row* row : rows) {
    if (!row->interval || !widest.interval) continue;
    widest.interval = {std::min(widest.interval->low, row->interval->low),
                       std::max(widest.interval->high, row->interval->high)};
    if (row->evidence != Evidence::exact) widest.evidence = row->evidence;
  }
  return interval_text(widest);
}

std::string Entry::remark() const {
  if (!is_family()) return remark_on(worst());
  Strings shared = remarks_on(worst());
  for (const Row* row : rows) {
    const Strings own = remarks_on(*row);
    std::erase_if(shared, [&](const std::string& remark) { return !contains(own, remark); });
  }
  // One row without placements is enough to put the remark on the whole entry.
  if (std::ranges::any_of(rows, &Row::is_unplaced)) add_once(shared, std::string(unplaced_remark));
  shared.insert(shared.begin(), count_of(rows.size(), "benchmark"));
  return join(shared, ", ");
}

std::string Digest::rest_text() const {
  if (rest.empty()) return {};
  Bound bound;
  bool has_bound = false;
  for (const Row* row : rest) {
    if (row->is_compared()) bound.widen(row->as_bound());
    has_bound |= row->is_compared();
  }
  return join_known(
      {fmt::format("{}: {}", count_of(rest.size(), entries.empty() ? "row" : "other row"),
                   verdict_counts(rest)),
       has_bound && std::isfinite(bound.share) ? bound.text("none") : ""},
      "; ");
}

Digest digest_of(const std::vector<Row>& rows, Detail detail) {
  const bool shows_all = detail == Detail::every_row || std::ssize(rows) <= short_table;
  const bool shows_uncompared = std::ranges::count_if(rows, lacks_comparison) <= short_table;
  Digest digest;
  std::vector<const Row*> shown;
  for (const Row& row : rows)
    (shows_all || has_moved(row) || (shows_uncompared && lacks_comparison(row)) ? shown
                                                                                : digest.rest)
        .push_back(&row);
  if (shows_all) {
    for (const Row* row : shown) digest.entries.push_back({{row}});
  } else {
    digest.entries = gather_families(shown);
  }
  return digest;
}

}  // namespace benched
