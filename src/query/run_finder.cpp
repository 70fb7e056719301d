#include "benched/query/run_finder.h"

#include "base_choice.h"
#include "benched/base/hash.h"
#include "benched/formats/result_file.h"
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

}  // namespace

Run RunFinder::find(const std::string& text) {
  if (names_file(text)) return narrow(open(text), text);
  // Nothing is deleted, so it can still be looked at by its id.
  if (purpose_ == Purpose::showing && !retracted_id(history(), text).empty()) {
    filter_.takes_retracted = true;
    history_.reset();
  }
  const SelectedRun pick = selector().pick(text);
  note_newer_failure(text, pick);
  Run run = narrow(history().load(*pick.entry), text);
  if (purpose_ == Purpose::gate && pick.kind != "run id") check_head(text, pick, run);
  return run;
}

void RunFinder::note_newer_failure(const std::string& text, const SelectedRun& pick) {
  if (pick.newer_failure == nullptr || !newer_failure_.empty()) return;
  const RunKey& key = pick.newer_failure->key;
  const std::string id = short_hash(key.run_id);
  newer_failure_ =
      fmt::format("'{}' is run {}, but the newer run {} is {}; see `benched show {}`", text,
                  short_hash(pick.entry->key.run_id), id, name_of(key.status), id);
}

std::optional<Run> RunFinder::find_base(const std::string& text, const Run& head,
                                        std::string& absence) {
  if (names_file(text)) {
    absence = fmt::format("the file {} does not exist", text);
    if (text != "-" && !os::exists(text)) return std::nullopt;
    return narrowed(open(text), filter_.benchmarks);
  }
  const SelectedRun pick = selector().pick_base(text, head);
  if (pick.entry == nullptr) {
    absence = selector().no_match(text, &head);
    // With --if-no-baseline pass, a mistyped keyword would pass for ever.
    if (is_mistyped_keyword(text) || !retracted_id(history(), text).empty())
      throw input_error("{}", absence);
    require_full_history(*config_, history(), text);
    return std::nullopt;
  }
  Run base = narrowed(history().load(*pick.entry), filter_.benchmarks);
  // A label says nothing of the code, so an older run of it is no stand-in.
  if (pick.kind == "label") note_newer_failure(text, pick);
  if (purpose_ == Purpose::gate && (pick.names_commit() || pick.kind == "branch"))
    require_committed(*config_, text, base.header);
  if (pick.kind != "run id" && failed_in_part(history(), *pick.entry)) {
    sink_->warn(
        fmt::format("the base {} failed in part, so only its other benchmarks are judged: {}",
                    base.header.short_id(), failure_summary(history().load(*pick.entry))));
    base.header.status = RunStatus::success;
  }
  return base;
}

std::vector<Run> RunFinder::siblings_of(const Run& head) {
  std::vector<Run> siblings;
  for (const StoreEntry* entry : sibling_runs(history(), head.header))
    siblings.push_back(narrowed(history().load(*entry), filter_.benchmarks));
  return siblings;
}

void RunFinder::each_run_like(const Run& base, const Run& head, const TakeRun& take) {
  if (history_) each_comparable_run(*history_, base, head, checkouts(), take);
}

void RunFinder::check_head(const std::string& text, const SelectedRun& pick, const Run& head) {
  history().check_dates();
  // After a failure, that is the news.
  if (text == "latest" && pick.newer_failure == nullptr)
    check_latest(*config_, history(), head.header);
  if (pick.names_commit()) require_committed(*config_, text, head.header);
  if (filter_.benchmarks.takes_everything()) return;
  Filter any_benchmarks = history().filter();
  any_benchmarks.benchmarks = {};
  History wider = history().with(any_benchmarks);
  SilentSink silent;
  require_newest(text, head,
                 wider.header(*Selector(wider, checkouts(), purpose_, silent).pick(text).entry));
}

Run RunFinder::open(const std::string& file) {
  Run run = read_single_run(os::read_file(file), file, *sink_);
  if (run.header.origin == Origin::imported) run.header.opened_file = file == "-" ? "stdin" : file;
  return reader_.apply(std::move(run));
}

History& RunFinder::history() {
  if (!history_) history_.emplace(*config_, reader_, filter_, *sink_);
  return *history_;
}

std::vector<fs::path> RunFinder::checkouts() const {
  std::vector<fs::path> paths{config_->root};
  for (const fs::path& path : {config_->suite.path, config_->subject.path}) {
    if (!path.empty()) paths.insert(paths.begin(), path);
  }
  return paths;
}

Run RunFinder::narrow(Run run, const std::string& text) const {
  run = narrowed(std::move(run), filter_.benchmarks);
  if (run.measurements.empty() && !filter_.benchmarks.takes_everything()) {
    throw input_error("no benchmark in {} matches the filters", text);
  }
  warn_of_idle_globs(filter_.benchmarks, run.measurements, *sink_);
  return run;
}

Run find_run(const Config& config, const std::string& text, const Filter& filter, Sink& sink,
             Purpose purpose) {
  RunFinder finder(config, filter, purpose, sink);
  Run run = finder.find(text);
  if (!finder.newer_failure().empty()) sink.warn(finder.newer_failure());
  return run;
}

}  // namespace benched
