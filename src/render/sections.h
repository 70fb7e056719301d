#pragma once

#include <string>
#include <vector>

#include "benched/render/table.h"
#include "benched/trend/changes.h"
#include "benched/trend/overview.h"

/// Titled tables about a report, laid out for a terminal or as Markdown.
namespace benched {

struct Section {
  std::string title;
  std::string caption;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
  bool lists_changes = false;

  /// Drops the rows after those, and says so in the caption.
  void keep_first(std::size_t count);
};

/// Both start with an empty line.
std::string render_section(const Section& section, const os::Terminal& terminal);
std::string render_section_markdown(const Section& section);

Style style_of(TrendVerdict verdict);

/// The context of a change, and how many others have it too. Empty in a report that has only one.
std::string where_seen(const Report& report, std::size_t context, std::size_t others);

/// The executable is named only where there are several.
Strings benchmark_titles(const Report& report);

/// One for each range of commits and each new environment, and one for all drift. Largest first.
std::vector<Section> sections_by_cause(const Report& report, const Findings& findings);

/// Of the overview's benchmarks, in its metric.
Section unfixed_regressions(const Report& report, const Overview& overview);

Section accepted_changes(const Report& report);

/// For each machine that measured several build variants, each one's latest value over the first's.
std::vector<Section> variant_sections(const Report& report, const Overview& overview);

}  // namespace benched
