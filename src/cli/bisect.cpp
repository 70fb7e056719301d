#include "benched/workflow/bisect.h"

#include "benched/base/units.h"
#include "benched/os/interrupt.h"
#include "benched/render/revision_text.h"
#include "command_options.h"
#include "explain_command.h"
#include "gate_options.h"

namespace benched::cli {
namespace {

class BisectCommand final : public Command {
 public:
  Usage own_usage() override {
    return {
        "bisect",
        "Find the commit that made a benchmark slower",
        "benched bisect v1.2 main --benchmark '*BM_parse*'\n\n"
        "--benchmark_* flags, and everything after --, go to the executables.",
        {{"Options",
          {{"GOOD", " ", "A git revision from before the regression", &good_},
           {"BAD", " ", "A revision that has the regression (HEAD)", &bad_},
           {"--metric", "METRIC", "What regressed: [MEASURE.]STAT or MEASURE (median)", &metric_},
           {"--threshold", "THRESHOLD", "The smallest change that counts as a regression (2%)",
            &threshold_},
           {"--confidence", "LEVEL", "Confidence level of each comparison (0.99)",
            &gate_.confidence},
           {"--budget", "TIME", "Time limit for a benchmark at each commit (20s)", &budget_},
           {"--min-time", "TIME", "Minimum time for one turn (0.1ms)", &min_time_},
           {"--placements", "N", "Relink each side in N code layouts; 0 turns that off",
            &placements_},
           gate_.allow_missing_option(),
           suite_.timeout_option(),
           {"--variant", "NAME", "Build with [variants.NAME]", &variant_},
           cache_.option()}},
         suite_.benchmarks.group(),
         commands_.group(),
         common_.group()},
        &suite_.forwarded};
  }

  std::vector<Error> run(Console& console) override {
    if (!good_)
      throw input_error("name a good and a bad revision, as in `benched bisect v1.2 main`");
    const Format format = common_.format();
    if (metric_) gate_.unparsed.metrics = {*metric_};
    gate_.unparsed.fail_if = {threshold_.value_or("2%")};
    at_place("--threshold",
             [&] { return parse_threshold(gate_.unparsed.fail_if.front(), {}, {}); });
    AbRequest request;
    request.sides = {*good_, bad_};
    request.suite = suite_.request();
    request.gate = gate_.flags();
    request.budget_seconds = parsed("--budget", budget_, parse_duration);
    request.min_time = parsed("--min-time", min_time_, parse_min_time);
    request.placements = parsed("--placements", placements_, parse_count_or_zero);
    Config config = common_.config();
    commands_.apply(config);
    cache_.apply(config);
    if (variant_) VariantOptions{{*variant_}}.apply(config, request.sides);
    if (!request.sides.variants.empty()) throw input_error("--variant: name one variant to search");

    os::catch_interrupts();
    Bisection bisection = bisect(config, request, console);
    if (const auto& effect = bisection.effect) {
      bisection.explain_command = explain_command_for(
          {short_hash(bisection.before), short_hash(bisection.commits.back().hash)}, {*effect},
          usage(), config);
    }
    console.print(format == Format::json ? render_bisection_json(bisection)
                                         : render_bisection(bisection, console.terminal()));
    if (format == Format::json && bisection.commits.empty())
      console.note(bisection.overall.verdict == Verdict::inconclusive
                       ? "noise hides whether there is a regression, so no commit is named"
                       : "the regression does not reproduce, so no commit is named");
    return {};
  }

 private:
  CommonOptions common_;
  SuiteOptions suite_;
  CommandOptions commands_;
  CacheOptions cache_;
  GateOptions gate_;
  Text variant_;
  Text good_;
  Text bad_;
  Text metric_;
  Text threshold_;
  Text budget_;
  Text min_time_;
  Text placements_;
};

}  // namespace

std::unique_ptr<Command> bisect_command() { return std::make_unique<BisectCommand>(); }

}  // namespace benched::cli
