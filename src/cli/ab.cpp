#include "benched/workflow/ab.h"

#include "benched/base/units.h"
#include "benched/measure/record.h"
#include "benched/os/interrupt.h"
#include "command_options.h"
#include "explain_command.h"
#include "gate_options.h"

namespace benched::cli {
namespace {

class AbCommand final : public Command {
 public:
  Usage own_usage() override {
    return {
        "ab",
        "Measure two versions side by side, and fail on a regression",
        "benched ab main --fail-if median:3%\n\n"
        "A side is an executable, a build folder or a git revision. One branch alone means its\n"
        "merge base. --benchmark_* flags, and everything after --, go to the executables.",
        {{"Options",
          {{"BASE", " ", "The old side (the build that `benched pin` kept)", &base_},
           {"HEAD", " ", "The new side (the working tree)", &head_},
           {"ID", "...", "Only the benchmarks with these ids", &ids_},
           {"--budget", "TIME", "The most to spend on a benchmark, on average (2s, or 20s in all)",
            &budget_},
           {"--max-time", "TIME", "Limit on all the time but the builds", &max_time_},
           {"--min-time", "TIME", "Minimum time for one turn (0.1ms)", &min_time_},
           {"--placements", "N", "Relink each side in N code layouts; 0 turns that off",
            &placements_},
           suite_.timeout_option(),
           variants_.option(),
           cache_.option(),
           {"--fetch", "", "Fetch missing history if the clone is shallow", &fetch_},
           {"--uncounted", "",
            "Time what the newest run could not count, against the commit before", &is_uncounted_},
           {"--no-save", "", "Print the results without storing them", &no_save_}}},
         gate_.group({}),
         counts_.group(),
         suite_.benchmarks.group(),
         commands_.group(),
         shards_.group(),
         identity_.group(),
         report_.group()},
        &suite_.forwarded};
  }

  std::vector<Error> run(Console& console) override {
    report_.check({base_, head_});
    AbRequest request = make_request();
    Config config = report_.common.config();
    identity_.apply(config);
    commands_.apply(config);
    cache_.apply(config);
    variants_.apply(config, request.sides);
    if (!no_save_) require_store(config, console);

    if (is_uncounted_ && !request.sides.is_pinned)
      throw input_error("--uncounted names both sides already");
    if (is_uncounted_ && !aim_at_uncounted(config, request, console)) return {};

    os::catch_interrupts();
    FinishedAb ab = run_ab(config, request, !no_save_, console);
    ab.comparison.explain_command =
        explain_command_for(ab.sides, ab.comparison.rows, usage(), config);
    std::vector<Error> failures = report_.deliver(ab.comparison, console);
    std::ranges::copy(ab.failures, std::back_inserter(failures));
    return failures;
  }

 private:
  [[nodiscard]] AbRequest make_request() const {
    if (base_ == "") throw input_error("a side is empty; is a variable unset?");
    Strings words;
    for (const Text& side : {base_, head_}) {
      if (side) words.push_back(*side);
    }
    Strings ids = ids_;
    for (; !words.empty() && has_substring(words.back(), "::") && !os::exists(words.back());
         words.pop_back())
      ids.push_back(words.back());
    AbRequest request{{.base = words.empty() ? "" : words.front(),
                       .head = words.size() > 1 ? head_ : std::nullopt,
                       .fetch = fetch_,
                       .is_pinned = words.empty()},
                      suite_.request(),
                      gate_.flags(),
                      parsed("--budget", budget_, parse_duration),
                      parsed("--max-time", max_time_, parse_duration),
                      parsed("--min-time", min_time_, parse_min_time),
                      shards_.batch(),
                      counts_.flag(),
                      parsed("--placements", placements_, parse_count_or_zero)};
    request.suite.selection.ids = ids;
    return request;
  }

  ReportOptions report_;
  SuiteOptions suite_;
  CommandOptions commands_;
  ShardOptions shards_;
  IdentityOptions identity_;
  CacheOptions cache_;
  VariantOptions variants_;
  CountOptions counts_;
  GateOptions gate_;
  Text base_;
  Text head_;
  Strings ids_;
  Text budget_;
  Text max_time_;
  Text min_time_;
  Text placements_;
  bool fetch_ = false;
  bool is_uncounted_ = false;
  bool no_save_ = false;
};

}  // namespace

std::unique_ptr<Command> ab_command() { return std::make_unique<AbCommand>(); }

}  // namespace benched::cli
