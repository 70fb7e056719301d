#pragma once

#include <string>

#include "benched/analysis/comparison.h"

/// A row's numbers in words, the same in tables and in messages.
namespace benched {

/// "+3.1%", or nothing.
std::string change_text(const Row& row);

/// "+1.2% to +3.4%", or nothing.
std::string interval_text(const Row& row);

/// "+5.1% (+4.2% to +6.0%)"
std::string effect_text(const Row& row);

/// The row's label, and its former label if that differs.
std::string label_text(const Row& row);

/// Its verdict for a reader. What the JSON calls inconclusive is "undecided" where it stops the
/// gate, "not compared" where a value is missing, and else "no clear change".
std::string verdict_word(const Row& row);

/// "1 regressed, 7 unchanged"
std::string verdict_counts(const std::vector<const Row*>& rows);

inline constexpr const char* unplaced_remark = "placement not ruled out";

/// The row's note, and all else that bears on its verdict.
Strings remarks_on(const Row& row);
inline std::string remark_on(const Row& row) { return join(remarks_on(row), ", "); }

}  // namespace benched
