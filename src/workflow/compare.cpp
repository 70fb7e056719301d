#include "benched/workflow/compare.h"

#include "benched/analysis/paired.h"
#include "benched/base/hash.h"
#include "benched/formats/result_file.h"
#include "benched/query/earlier_runs.h"
#include "benched/query/selector.h"
#include "benched/query/selection_checks.h"

namespace benched {
namespace {

/// A program or a folder that shares a branch's name is not meant.
bool names_file(const std::string& text) {
  if (text == "-" ||
      contains(Strings{".json", ".csv", ".xml"}, fs::path(text).extension().native()))
    return true;
  if (!os::exists(text) || os::is_folder(text)) return false;
  return !os::is_executable_file(text) && text != "latest" && text != "previous";
}

/// Where the sides of a comparison come from. The store is not touched until a selector needs it.
class Sources {
 public:
  Sources(const Config& config, Filter filter, Sink& sink)
      : config_(&config), reader_(config), filter_(std::move(filter)), sink_(&sink) {}

  Run find(const std::string& text) {
    if (names_file(text)) return narrow(open(text), text);
    const SelectedRun pick = selector().pick(text);
    if (pick.newer_failure != nullptr) {
      const RunKey& key = pick.newer_failure->key;
      const std::string id = short_hash(key.run_id);
      stale_ = fmt::format("'{}' is run {}, but the newer run {} is {}; see `benched show {}`",
                           text, short_hash(pick.entry->key.run_id), id, name_of(key.status), id);
    }
    return narrow(history().load(*pick.entry), text);
  }

  /// Says why in `absence` when there is none.
  std::optional<Run> find_base(const std::string& text, const Run& head, std::string& absence) {
    if (names_file(text)) {
      absence = fmt::format("the file {} does not exist", text);
      if (text != "-" && !os::exists(text)) return std::nullopt;
      return narrowed(open(text), filter_.benchmarks);
    }
    if (const StoreEntry* entry = selector().pick_base(text, head)) {
      return narrowed(history().load(*entry), filter_.benchmarks);
    }
    absence = selector().no_match(text, &head);
    // With --if-no-baseline pass, a mistyped keyword would pass for ever.
    if (is_mistyped_keyword(text)) throw input_error("{}", absence);
    return std::nullopt;
  }

  /// What tells the run-to-run noise of a stored base. Nothing for a file.
  std::vector<const Run*> runs_like(const Run& base, const Run& head, const Policy& policy) {
    if (!history_) return {};
    std::set<std::string> measures;
    for (const Measurement& benchmark : head.measurements) {
      for (const Metric& metric : policy.metrics_for(benchmark)) measures.insert(metric.measure);
    }
    earlier_ = comparable_runs_before(*history_, base, head, measures);
    std::vector<const Run*> runs;
    runs.reserve(earlier_.size());
    for (const Run& run : earlier_) runs.push_back(&run);
    return runs;
  }

  /// For a gate: whether `text` gave the run that the user meant as head.
  void check_head(const std::string& text, const Run& head) {
    if (names_file(text) || head.header.run_id.starts_with(text) || text.starts_with("id=")) return;
    history().check_dates();
    if (text == "latest") check_latest(*config_, history(), head.header, *sink_);
    if (filter_.benchmarks.takes_everything()) return;
    History wider = history().with_any_benchmarks();
    SilentSink silent;
    require_newest(text, head,
                   wider.header(*Selector(wider, checkouts(), silent).pick(text).entry));
  }

  /// Set once `find` has passed over a newer run that did not succeed.
  [[nodiscard]] const std::string& stale() const { return stale_; }

 private:
  Run open(const std::string& file) {
    Run run = read_single_run(os::read_file(file), file, *sink_);
    if (run.header.origin == Origin::imported)
      run.header.opened_file = file == "-" ? "stdin" : file;
    return reader_.apply(std::move(run));
  }

  History& history() {
    if (!history_) history_.emplace(*config_, reader_, filter_, *sink_);
    return *history_;
  }

  Selector selector() { return {history(), checkouts(), *sink_}; }

  [[nodiscard]] std::vector<fs::path> checkouts() const {
    std::vector<fs::path> paths{config_->root};
    for (const fs::path& path : {config_->suite.path, config_->subject.path}) {
      if (!path.empty()) paths.insert(paths.begin(), path);
    }
    return paths;
  }

  [[nodiscard]] Run narrow(Run run, const std::string& text) const {
    run = narrowed(std::move(run), filter_.benchmarks);
    if (run.measurements.empty() && !filter_.benchmarks.takes_everything()) {
      throw input_error("no benchmark in {} matches the filters", text);
    }
    warn_of_idle_globs(filter_.benchmarks, run.measurements, *sink_);
    return run;
  }

  const Config* config_;
  RunReader reader_;
  Filter filter_;
  Sink* sink_;
  std::optional<History> history_;
  std::vector<Run> earlier_;
  std::string stale_;
};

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

Comparison compare_sides(const Config& config, Sources& sources, const CompareRequest& request,
                         const Policy& policy, const Run& head, Sink& sink) {
  std::string absence;
  if (const auto& pair = head.header.pair; pair && request.prefers_partner)
    return compare_pair(config, sources.find("id=" + pair->partner), head, request.gate, sink);
  const std::optional<Run> base =
      request.base == request.head ? head : sources.find_base(request.base, head, absence);
  if (!base) {
    if (request.if_no_baseline == IfNoBaseline::fail) {
      throw input_error("{}\n--if-no-baseline pass lets a pipeline's first run through", absence);
    }
    sink.warn("no baseline, so nothing is judged: " + absence);
    return compare_without_base(head, policy);
  }
  if (are_paired(base->header, head.header))
    return compare_pair(config, *base, head, request.gate, sink);
  if (is_against_itself(request, *base, head, sink)) {
    const std::string message =
        fmt::format("'{}' and '{}' are the same run, {}, compared against itself", request.base,
                    request.head, head.header.title());
    if (policy.is_gate()) throw input_error("{}; a gate needs two runs", message);
    sink.warn(message);
  }
  if (policy.is_gate()) warn_of_unlikely_base(request.base, base->header, head.header, sink);
  return compare_runs(*base, head, sources.runs_like(*base, head, policy), policy, sink);
}

}  // namespace

Comparison compare(const Config& config, const CompareRequest& request, Sink& sink) {
  const Policy policy = make_policy(config, request.gate, nullptr);
  Sources sources(config, request.filter, sink);
  const Run head = sources.find(request.head);
  if (policy.is_gate()) sources.check_head(request.head, head);
  Comparison comparison = request.baseline
                              ? compare_variants(head, *request.baseline, policy, sink)
                              : compare_sides(config, sources, request, policy, head, sink);
  if (sources.stale().empty()) return comparison;
  if (comparison.is_gate) {
    comparison.failures.emplace_back(ErrorKind::benchmark, sources.stale());
  } else {
    sink.warn(sources.stale());
  }
  return comparison;
}

Comparison compare_pair(const Config& config, const Run& base, const Run& head,
                        const GateFlags& flags, Sink& sink) {
  const GateSettings stored = head.header.pair.value_or(Pair{}).gate;
  return compare_runs(base, head, {}, make_policy(config, flags, &stored), sink);
}

Run find_run(const Config& config, const std::string& text, const Filter& filter, Sink& sink) {
  Sources sources(config, filter, sink);
  Run run = sources.find(text);
  if (!sources.stale().empty()) sink.warn(sources.stale());
  return run;
}

}  // namespace benched
