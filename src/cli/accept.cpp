#include "benched/base/hash.h"
#include "benched/measure/record.h"
#include "benched/render/json_text.h"
#include "benched/workflow/records.h"
#include "options.h"

namespace benched::cli {
namespace {

class AcceptCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"accept",
            "Record that a change was intended",
            "benched accept v1.2 --benchmark '*BM_parse*' --reason 'Validates UTF-8 now'",
            {{"Options",
              {{"RUN", " ", "The first run that has the change", &selector_},
               {"--benchmark", "GLOB", "Accept it only for these benchmarks (all); may repeat",
                &globs_},
               {"--reason", "TEXT", "Why; reports show it", &reason_}}},
             common_.group()}};
  }

  std::vector<Error> run(Console& console) override {
    if (!selector_) throw input_error("name the run, as `benched changes` shows it");
    const Format format = common_.format();
    const Config config = common_.config();
    Run record = accept_change(config, *selector_, globs_, reason_.value_or(""), console);
    const std::optional<Error> unsent = save_runs(config, {&record}, console);
    if (format == Format::json) console.print(render_json(record));
    console.note(fmt::format("a change that starts at run {} is accepted; saved record {} {}",
                             short_hash(record.header.accepted.value_or(Acceptance{}).run_id),
                             record.header.short_id(),
                             unsent ? "on this machine only" : "in " + config.results.title()));
    return unsent ? std::vector{*unsent} : std::vector<Error>();
  }

 private:
  CommonOptions common_;
  Text selector_;
  Strings globs_;
  Text reason_;
};

}  // namespace

std::unique_ptr<Command> accept_command() { return std::make_unique<AcceptCommand>(); }

}  // namespace benched::cli
