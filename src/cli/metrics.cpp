#include "benched/model/build_measures.h"
#include "benched/query/history.h"
#include "benched/render/json_text.h"
#include "benched/render/run_text.h"
#include "options.h"

namespace benched::cli {
namespace {

class MetricsCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"metrics",
            "List every measure in the history",
            "benched metrics --since 30d",
            {filters_.group(), filters_.benchmarks.group(), common_.group()}};
  }

  std::vector<Error> run(Console& console) override {
    const Format format = common_.format();
    const Config config = common_.config();
    RunReader reader(config);
    History history(config, reader, filters_.filter(), console);
    MeasureSurvey survey(catalog_of(config));
    const auto digest = [&](Run& run) {
      add_build_measurements(run, {build_measures.begin(), build_measures.end()});
      return [&survey](const Run& whole) {
        survey.add(whole);
        return true;
      };
    };
    for (const Error& error : history.each_run(digest)) console.warn(error.what());
    const std::vector<MeasureSummary> measures = survey.summaries();
    if (format == Format::json) {
      console.print(render_json(measures));
      return {};
    }
    console.print(render_measures(measures, console.terminal()));
    if (measures.empty()) console.note("nothing to show: " + history.advice());
    if (std::ranges::any_of(measures, [](const MeasureSummary& one) { return !one.better; })) {
      console.note(
          R"(a measure is judged once benched.toml has [measures.NAME] with better = "lower" or "higher")");
    }
    return {};
  }

 private:
  CommonOptions common_;
  FilterOptions filters_;
};

}  // namespace

std::unique_ptr<Command> metrics_command() { return std::make_unique<MetricsCommand>(); }

}  // namespace benched::cli
