#include "benched/query/run_finder.h"

#include "benched/base/hash.h"
#include "benched/formats/result_file.h"
#include "benched/query/earlier_runs.h"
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
  const SelectedRun pick = selector().pick(text);
  if (pick.newer_failure != nullptr) {
    const RunKey& key = pick.newer_failure->key;
    const std::string id = short_hash(key.run_id);
    newer_failure_ =
        fmt::format("'{}' is run {}, but the newer run {} is {}; see `benched show {}`", text,
                    short_hash(pick.entry->key.run_id), id, name_of(key.status), id);
  }
  return narrow(history().load(*pick.entry), text);
}

std::optional<Run> RunFinder::find_base(const std::string& text, const Run& head,
                                        std::string& absence) {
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

std::vector<const Run*> RunFinder::runs_like(const Run& base, const Run& head,
                                             const std::set<std::string>& measures) {
  if (!history_) return {};
  earlier_ = comparable_runs_before(*history_, base, head, measures);
  std::vector<const Run*> runs;
  runs.reserve(earlier_.size());
  for (const Run& run : earlier_) runs.push_back(&run);
  return runs;
}

void RunFinder::check_head(const std::string& text, const Run& head) {
  if (names_file(text) || head.header.run_id.starts_with(text) || text.starts_with("id=")) return;
  history().check_dates();
  if (text == "latest") check_latest(*config_, history(), head.header, *sink_);
  if (filter_.benchmarks.takes_everything()) return;
  History wider = history().with_any_benchmarks();
  SilentSink silent;
  require_newest(text, head, wider.header(*Selector(wider, checkouts(), silent).pick(text).entry));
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

Run find_run(const Config& config, const std::string& text, const Filter& filter, Sink& sink) {
  RunFinder finder(config, filter, sink);
  Run run = finder.find(text);
  if (!finder.newer_failure().empty()) sink.warn(finder.newer_failure());
  return run;
}

}  // namespace benched
