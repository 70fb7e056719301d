#include "benched/workflow/changes.h"

#include "benched/render/report_text.h"
#include "content_options.h"
#include "gate_options.h"

namespace benched::cli {
namespace {

std::string render_changes_as(const ChangeHistory& history, ComparisonFormat format,
                              const os::Terminal& terminal) {
  if (format == ComparisonFormat::json) return render_changes_json(history);
  return format == ComparisonFormat::markdown ? render_changes_markdown(history)
                                              : render_changes(history, terminal);
}

class ChangesCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"changes",
            "Find the commits where benchmarks got slower or faster",
            "benched changes --fail-if median:5%",
            {{"Options", relative_.options()},
             {"Gate",
              {{"--metric", "METRIC", "What to search: [MEASURE.]STAT or MEASURE (median)",
                &gate_.unparsed.metrics},
               {"--fail-if", "THRESHOLD", "Fail on an unfixed regression over this; may repeat",
                &gate_.unparsed.fail_if},
               {"--confidence", "LEVEL", "Confidence level, for the whole suite (0.95)",
                &gate_.confidence},
               gate_.allow_missing_option(),
               {"--if-no-baseline", "ACTION",
                "While the history is too short: fail (the default) or pass", &gate_.if_no_baseline,
                all_names<GateAction>()}}},
             filters_.group(),
             filters_.benchmarks.group(),
             report_.group()}};
  }

  std::vector<Error> run(Console& console) override {
    report_.check();
    ReportRequest request{.filter = filters_.filter()};
    const GateFlags flags = gate_.flags();
    relative_.apply(request);
    const ChangeHistory history = search_history(report_.common.config(), request, flags, console);
    return report_.deliver(std::bind_front(render_changes_as, std::cref(history)), history.gate,
                           console);
  }

 private:
  ReportOptions report_{.is_of_comparison = false};
  RelativeOptions relative_;
  FilterOptions filters_;
  GateOptions gate_;
};

}  // namespace

std::unique_ptr<Command> changes_command() { return std::make_unique<ChangesCommand>(); }

}  // namespace benched::cli
