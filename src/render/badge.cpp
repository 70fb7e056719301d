#include <fmt/format.h>

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/render/escaping.h"
#include "benched/render/svg.h"
#include "benched/trend/overview.h"

namespace benched {
namespace {

struct Badge {
  std::string label;
  std::string message;
  const char* colour = "#5f6772";
};

/// The range over all contexts, so that it does not follow whichever job ended last.
Badge latest_value(const Report& report, const Overview& overview) {
  const auto [least, most] = std::ranges::minmax(overview.rows, {}, &OverviewRow::value);
  const std::string low = format_quantity(least.value, least.unit);
  const std::string high = format_quantity(most.value, most.unit);
  return {shorten(printable(report.benchmarks.front().identity.local_id()), 48),
          low == high ? low : low + " to " + high, "#2259c0"};
}

Badge regressions(const Report& report, const std::vector<Overview>& overviews) {
  std::size_t count = 0;
  std::size_t series = 0;
  for (const Overview& overview : overviews) {
    count += count_unfixed_regressions(report, overview.findings);
    series += overview.searched_series;
  }
  if (series == 0) return {"benchmarks", "too few runs"};
  if (count == 0) return {"benchmarks", "no regressions", "#0f6b41"};
  return {"benchmarks", count_of(count, "regression"), "#b3261e"};
}

/// The text is fitted to its box, since the viewer's font is not known.
std::string box(const std::string& text, const char* colour, double& left) {
  const double length = 6.6 * static_cast<double>(display_width(text));
  const double start = std::exchange(left, left + length + 12);
  return fmt::format(
      R"(<rect x="{:.1f}" width="{:.1f}" height="20" fill="{}"/>)"
      R"(<text x="{:.1f}" y="14" textLength="{:.1f}" lengthAdjust="spacingAndGlyphs" fill="#ffffff">{}</text>)",
      start, left - start, colour, start + 6, length, markup_text(text));
}

}  // namespace

std::string render_badge(const Report& report) {
  if (report.is_narrowed && report.benchmarks.empty())
    throw input_error("no benchmark matches the filters, so there is nothing to put on a badge");
  const std::vector<Overview> overviews = shown_overviews(report);
  const auto shown =
      std::ranges::find_if(overviews, [](const Overview& one) { return !one.rows.empty(); });
  const Badge badge =
      report.is_narrowed && report.benchmarks.size() == 1 && shown != overviews.end()
          ? latest_value(report, *shown)
          : regressions(report, overviews);
  double width = 0;
  std::string boxes = box(badge.label, "#444b54", width);
  boxes += box(badge.message, badge.colour, width);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" {0} width="{1:.0f}" height="20" role="img" font-family="Verdana, DejaVu Sans, sans-serif" font-size="11">)"
      R"svg(<title>{2}</title><clipPath id="round"><rect width="{1:.0f}" height="20" rx="3"/></clipPath><g clip-path="url(#round)">{3}</g></svg>)svg"
      "\n",
      chart_mark, width, markup_text(badge.label + ": " + badge.message), boxes);
}

}  // namespace benched
