#pragma once

#include "benched/analysis/comparison.h"

/// Picks the rows of a comparison that a reviewer needs, and sums up the others.
namespace benched {

/// One row, or the rows of a family that moved together, worst first. They point into a comparison.
struct Entry {
  std::vector<const Row*> rows;

  [[nodiscard]] const Row& worst() const { return *rows.front(); }
  [[nodiscard]] bool is_family() const { return rows.size() > 1; }
  /// "bench::BM_parse/8…4096"
  [[nodiscard]] std::string name() const;
  /// These span all its rows, as in "+12.0% to +31.5%".
  [[nodiscard]] std::string change() const;
  [[nodiscard]] std::string interval() const;
  /// The remarks that all of its rows share.
  [[nodiscard]] std::string remark() const;
};

enum class Detail { digest, every_row };

struct Digest {
  std::vector<Entry> entries;
  /// The rows that are in no entry.
  std::vector<const Row*> rest;

  /// "112 other rows: 110 unchanged, 2 added; none is more than 1.9% slower". Empty without any.
  [[nodiscard]] std::string rest_text() const;
};

Digest digest_of(const std::vector<Row>& rows, Detail detail);

}  // namespace benched
