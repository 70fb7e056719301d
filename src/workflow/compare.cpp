#include "benched/workflow/compare.h"

#include "benched/analysis/rounds.h"
#include "benched/checkout/revisions.h"
#include "benched/query/run_finder.h"

namespace benched {
namespace {

bool is_against_itself(const CompareRequest& request, const Run& base, const Run& head,
                       Sink& sink) {
  if (base.header.run_id != head.header.run_id) return false;
  if (base.header.opened_file.empty() || head.header.opened_file.empty() ||
      os::real_path(request.base) == os::real_path(request.head)) {
    return true;
  }
  // Generated files, such as code sizes, may be equal for good reason.
  sink.warn(fmt::format("{} and {} hold the same bytes; is one a copy of the other?", request.base,
                        request.head));
  return false;
}

Comparison compare_with_noise(RunFinder& finder, const Run& base, const Run& head,
                              const Policy& policy) {
  EarlierReadings earlier(head, policy);
  finder.each_run_like(base, head, [&](const Run& run) { earlier.add(run); });
  return compare_runs(base, head, std::move(earlier), policy);
}

/// A suite may be measured one executable at a time, and `latest` is then only the last of them.
void add_siblings(Comparison& comparison, RunFinder& finder, const CompareRequest& request,
                  const Policy& policy, const Run& head, Sink& sink) {
  for (const Run& sibling : finder.siblings_of(head)) {
    std::string absence;
    const std::optional<Run> base = finder.find_base(request.base, sibling, absence);
    const auto is_judged = [&](const Measurement& one) {
      return !policy.thresholds_for(one).empty() &&
             std::ranges::count(base->measurements, one.id, &Measurement::id) > 0;
    };
    if (!base || std::ranges::none_of(sibling.measurements, is_judged)) continue;
    sink.note(fmt::format(
        "also judging run {}, which has {} of the same sources, against {}",
        sibling.header.short_id(),
        sibling.header.variant() == head.header.variant() ? "other executables" : "another variant",
        base->header.title()));
    append_comparison(comparison, compare_with_noise(finder, *base, sibling, policy));
  }
}

Comparison compare_sides(const Config& config, RunFinder& finder, const CompareRequest& request,
                         const Policy& policy, const Run& head, Sink& sink) {
  std::string absence;
  if (const auto& pair = head.header.pair; pair && request.prefers_partner)
    return compare_pair(config, finder.find("id=" + pair->partner), head, request.gate);
  const std::optional<Run> base =
      request.base == request.head ? head : finder.find_base(request.base, head, absence);
  if (!base) {
    if (!policy.allow_no_baseline) {
      throw input_error("{}\n--if-no-baseline pass lets a pipeline's first run through", absence);
    }
    sink.warn("no baseline, so nothing is judged: " + absence);
    return compare_without_base(head, policy);
  }
  if (are_paired(base->header, head.header)) return compare_pair(config, *base, head, request.gate);
  if (is_against_itself(request, *base, head, sink)) {
    const std::string message =
        fmt::format("'{}' and '{}' are the same run, {}, compared against itself", request.base,
                    request.head, head.header.title());
    if (policy.is_gate()) throw input_error("{}; a gate needs two runs", message);
    sink.warn(message);
  }
  if (request.filter.benchmarks.takes_everything() && !base->header.is_partial() &&
      !base->measurements.empty())
    finder.aliases().warn_of_unused(sink, base->measurements);
  Comparison comparison = compare_with_noise(finder, *base, head, policy);
  if (policy.is_gate() &&
      (request.head == "latest" ||
       (request.head.starts_with("batch=") && !head.header.variant().empty() && !head.header.pair)))
    add_siblings(comparison, finder, request, policy, head, sink);
  return comparison;
}

void fetch_history(const Config& config, const std::string& base, Sink& sink) {
  os::Launcher launcher;
  Revisions revisions(config);
  revisions.allow_fetch(launcher, sink);
  revisions.deepen();
  if (base.starts_with(merge_base_prefix)) revisions.find(base.substr(merge_base_prefix.size()));
  if (base.starts_with("origin/")) revisions.find(base);
}

}  // namespace

Comparison compare(const Config& config, const CompareRequest& request, Sink& sink) {
  const Policy policy = make_policy(config, request.gate, nullptr);
  RecordingSink recorder(sink);
  if (request.fetch) fetch_history(config, request.base, sink);
  Filter filter = request.filter;
  if (policy.names_only_counts()) filter.compared = Compared::only_counts;
  RunFinder finder(config, filter, policy.is_gate() ? Purpose::gate : Purpose::reading, recorder);
  const Run head = finder.find(request.head);
  Comparison comparison = request.baseline
                              ? compare_variants(head, *request.baseline, policy)
                              : compare_sides(config, finder, request, policy, head, recorder);
  GateOutcome& gate = comparison.gate;
  gate.add_earlier_warnings(recorder.warnings(), config.secrets());
  for (const std::string& note : recorder.notes())
    comparison.choices.push_back(config.secrets().mask(note));
  if (!finder.newer_failure().empty())
    gate.refuse_unless(!gate.is_gate, ErrorKind::benchmark, finder.newer_failure());
  return comparison;
}

}  // namespace benched
