#include "benched/base/units.h"
#include "benched/render/run_text.h"
#include "benched/render/table.h"

namespace benched {

std::string render_measures(const std::vector<MeasureSummary>& measures,
                            const os::Terminal& terminal) {
  Table table({{"Measure", Align::left, Squeeze::shorten},
               {"Better"},
               {"Aggregate", Align::left, Squeeze::drop},
               {"Unit", Align::left, Squeeze::drop_first},
               {"Count", Align::right, Squeeze::drop},
               {"Latest", Align::right},
               {"Range", Align::left, Squeeze::drop}});
  for (const MeasureSummary& measure : measures) {
    const auto shown = [&](const std::optional<double>& value) {
      return value ? format_quantity(*value, measure.unit) : "";
    };
    table.add_row({{measure.name, Style::bold},
                   measure.better ? Cell{name_of(*measure.better)} : Cell{"unknown", Style::yellow},
                   {name_of(measure.aggregate)},
                   {measure.unit},
                   {std::to_string(measure.count)},
                   {shown(measure.latest)},
                   {measure.latest ? shown(measure.min) + " to " + shown(measure.max) : ""}});
  }
  return table.render(terminal);
}

}  // namespace benched
