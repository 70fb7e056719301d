#include "benched/workflow/compare.h"

#include "benched/base/units.h"
#include "benched/report/comparison_text.h"
#include "benched/report/json_text.h"
#include "options.h"

namespace benched::cli {
namespace {

std::vector<Error> failures_of(const Comparison& comparison) {
  std::vector<Error> failures = comparison.failures;
  Strings regressions;
  for (const Row& row : comparison.rows) {
    if (row.gate_failed) regressions.push_back(fmt::format("{} {}", row.id, row.note));
  }
  if (!regressions.empty()) failures.emplace_back(ErrorKind::gate, join_some(regressions, 3));
  return failures;
}

class CompareCommand final : public Command {
 public:
  Usage usage() override {
    return {
        "compare",
        "Compare two runs, and fail on a regression",
        "benched compare previous latest --fail-if median:10%",
        {{"Options",
          {{"BASE", " ", "A selector or a result file (previous)", &base_},
           {"HEAD", " ", "A selector or a result file (latest)", &head_},
           {"--metric", "METRIC", "What to show: [MEASURE.]STAT or MEASURE (median)", &metrics_},
           {"--baseline", "K=V", "Compare the variants in one run against this one", &baseline_}}},
         {"Gate",
          {{"--fail-if", "THRESHOLD", "Such as median:10% or peak_memory:5MiB; may repeat",
            &fail_if_},
           {"--if-no-baseline", "ACTION", "fail (the default) or pass", &if_no_baseline_},
           {"--allow-mismatch", "", "Compare across subjects, machines and toolchains",
            &allow_mismatch_},
           {"--allow-missing", "", "Accept that head lost an executable or a measure",
            &allow_missing_}}},
         filters_.group(),
         filters_.benchmarks.group(),
         common_.group()}};
  }

  std::vector<Error> run(Console& console) override {
    const Format format = common_.format();
    const Config config = common_.config();
    const Comparison comparison = compare(config, make_request(config), console);
    if (format == Format::json) {
      console.print(render_json(comparison));
      if (comparison.is_gate) console.note(gate_summary(comparison));
    } else {
      console.print(render_comparison(comparison, console.terminal()));
    }
    return failures_of(comparison);
  }

 private:
  [[nodiscard]] CompareRequest make_request(const Config& config) const {
    if (baseline_ && head_) throw input_error("--baseline compares within one run; name only one");
    CompareRequest request{
        .base = base_.value_or("previous"),
        .head = (baseline_ ? base_ : head_).value_or("latest"),
        .baseline = baseline_,
        .filter = filters_.filter(),
        .policy = make_policy(config, metrics_, fail_if_),
        .if_no_baseline = parsed("--if-no-baseline", if_no_baseline_, parse_enum<IfNoBaseline>)
                              .value_or(IfNoBaseline::fail),
    };
    request.policy.allow_mismatch = allow_mismatch_;
    request.policy.allow_missing = allow_missing_;
    return request;
  }

  CommonOptions common_;
  FilterOptions filters_;
  Text base_;
  Text head_;
  Text baseline_;
  Text if_no_baseline_;
  Strings metrics_;
  Strings fail_if_;
  bool allow_mismatch_ = false;
  bool allow_missing_ = false;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace benched::cli
