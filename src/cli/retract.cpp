#include "benched/measure/record.h"
#include "benched/render/json_text.h"
#include "benched/workflow/records.h"
#include "options.h"

namespace benched::cli {
namespace {

class RetractCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"retract",
            "Take a bad run out of selectors, trends and gates",
            "benched retract latest --reason 'A backup was running'",
            {{"Options",
              {{"RUN", " ", "A selector; with --undo, the run's id", &selector_},
               {"--reason", "TEXT", "What is wrong with it", &reason_},
               {"--undo", "", "Bring a retracted run back", &undoes_}}},
             common_.group()}};
  }

  std::vector<Error> run(Console& console) override {
    if (!selector_) throw input_error("name the run, as `benched history` shows it");
    const Format format = common_.format();
    const Config config = common_.config();
    Run record = (undoes_ ? undo_retraction : retract_run)(config, *selector_, reason_.value_or(""),
                                                           console);
    const std::optional<Error> unsent = save_runs(config, {&record}, console);
    if (format == Format::json) console.print(render_json(record));
    Strings ids = record.header.retraction.value_or(Retraction{}).run_ids;
    for (std::string& id : ids) id = short_hash(id);
    console.note(fmt::format("{} {}; saved record {} {}", undoes_ ? "brought back" : "retracted",
                             join(ids, " and "), record.header.short_id(),
                             unsent ? "on this machine only" : "in " + config.results.title()));
    return unsent ? std::vector{*unsent} : std::vector<Error>();
  }

 private:
  CommonOptions common_;
  Text selector_;
  Text reason_;
  bool undoes_ = false;
};

}  // namespace

std::unique_ptr<Command> retract_command() { return std::make_unique<RetractCommand>(); }

}  // namespace benched::cli
