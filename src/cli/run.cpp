#include "benched/workflow/run.h"

#include "benched/os/interrupt.h"
#include "benched/render/json_text.h"
#include "benched/render/run_text.h"
#include "benched/render/table.h"
#include "benched/workflow/backfill.h"
#include "command_options.h"

namespace benched::cli {
namespace {

class RunCommand final : public Command {
 public:
  Usage own_usage() override {
    return {
        "run",
        "Measure benchmarks and keep the run",
        "benched run --quick -k parse\n\n"
        "--benchmark_* flags, and everything after --, go to the executables.",
        {{"Options",
          {suite_.paths_option(),
           {"--build", "", "First run the config's build command", &builds_},
           {"--no-build", "", "Use executables even if they are older than the sources",
            &no_build_},
           {"--quick", "", "One round of 0.05 s", &quick_},
           {"--rounds", "N", "Samples of each benchmark (5)", &rounds_},
           {"--min-time", "TIME", "Minimum time for one sample (0.1s)", &min_time_},
           suite_.timeout_option(),
           {"--isolation", "UNIT", "A process for each benchmark (default) or executable",
            &isolation_, all_names<Isolation>()},
           {"--variant", "NAME", "Build with [variants.NAME], or `all`; may repeat", &variants_},
           {"--time-build", "", "Also time a clean build, in a copy", &times_build_},
           {"--no-recheck", "", "Do not measure again what seems to have moved", &no_recheck_},
           {"--no-save", "", "Print the results without storing them", &no_save_}}},
         {"Past commits",
          {{"--revisions", "RANGE", "Build and measure A..B or 'tags:GLOB'; may repeat",
            &revisions_},
           {"--steps", "N", "Only N of them, evenly spread", &steps_},
           cache_.option()}},
         counts_.group(),
         suite_.benchmarks.group(),
         commands_.group(),
         shards_.group(),
         identity_.group(),
         common_.group()},
        &suite_.forwarded};
  }

  std::vector<Error> run(Console& console) override {
    const Format format = common_.format();
    RunRequest request = make_request();
    Config config = common_.config();
    identity_.apply(config);
    commands_.apply(config);
    cache_.apply(config);
    request.counting = counting_for(config, counts_.flag(), quick_);
    request.times_build = times_build(config, times_build_, quick_);
    const std::vector<Config> builds = config.with_variants(variants_);
    if (builds.size() > 1 && !revisions_.empty() && format == Format::json)
      throw input_error("--revisions gives JSON for one variant at a time");
    if (!no_save_) require_store(config, console);

    os::catch_interrupts();
    std::vector<Error> failures;
    std::vector<Run> runs;
    for (const Config& build : builds) {
      if (os::interrupt_signal() != 0) break;
      if (builds.size() > 1 && format == Format::terminal)
        console.print((&build == builds.data() ? "" : "\n") +
                      paragraph("Variant " + build.variant, 0, Style::bold, console.terminal()));
      try {
        std::ranges::copy(revisions_.empty() ? run_once(build, request, runs, console)
                                             : run_past_commits(build, request, console),
                          std::back_inserter(failures));
      } catch (const Error& error) {
        // One that does not build must not cost the others.
        failures.push_back(error);
      }
    }
    if (format == Format::json && !runs.empty())
      console.print(builds.size() > 1 ? render_json(runs) : render_json(runs.front()));
    return failures;
  }

 private:
  std::vector<Error> run_once(const Config& config, const RunRequest& request,
                              std::vector<Run>& runs, Console& console) const {
    FinishedRun run =
        run_suite(config, request,
                  {.building = building(), .rechecks = !no_recheck_, .saves = !no_save_}, console);
    const bool prints = common_.format() == Format::terminal;
    if (prints)
      console.print(render_results(run.shown, run.change ? &*run.change : nullptr,
                                   catalog_of(config), console.terminal()));
    console.note(run.saving);
    if (prints && run.change) console.print(render_moves(*run.change, console.terminal()));
    runs.push_back(std::move(run.shown));
    return std::move(run.failures);
  }

  [[nodiscard]] Building building() const {
    if (builds_) return Building::always;
    return no_build_ ? Building::never : Building::if_stale;
  }

  [[nodiscard]] RunRequest make_request() const {
    RunRequest request{suite_.request(), quick_, parsed("--rounds", rounds_, parse_count),
                       parsed("--min-time", min_time_, parse_min_time), shards_.batch()};
    request.suite.overrides.isolation = parsed("--isolation", isolation_, parse_enum<Isolation>);
    if (no_build_ && (builds_ || !revisions_.empty()))
      throw input_error("--no-build contradicts {}; drop one", builds_ ? "--build" : "--revisions");
    if (steps_ && revisions_.empty()) throw input_error("--steps needs --revisions");
    return request;
  }

  std::vector<Error> run_past_commits(const Config& config, const RunRequest& request,
                                      Console& console) const {
    if (!request.suite.paths.empty())
      throw input_error(
          "--revisions builds its own executables; select among them with --group NAME");
    if (request.batch)
      throw input_error(
          "--revisions cannot be split with --shard or --batch; give each machine a range");
    Backfill done = backfill(
        config, {request, revisions_, parsed("--steps", steps_, parse_count), !no_save_}, console);
    console.print(common_.format() == Format::json
                      ? render_backfill_json(done.steps)
                      : render_backfill(done.steps, console.terminal()));
    return std::move(done.failures);
  }

  CommonOptions common_;
  SuiteOptions suite_;
  CommandOptions commands_;
  ShardOptions shards_;
  IdentityOptions identity_;
  CacheOptions cache_;
  CountOptions counts_;
  Strings variants_;
  Strings revisions_;
  Text steps_;
  bool builds_ = false;
  bool no_build_ = false;
  bool quick_ = false;
  bool no_save_ = false;
  bool no_recheck_ = false;
  bool times_build_ = false;
  Text rounds_;
  Text min_time_;
  Text isolation_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace benched::cli
