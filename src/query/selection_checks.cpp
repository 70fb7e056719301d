#include "benched/query/selection_checks.h"

#include <algorithm>

#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/model/experiment_labels.h"
#include "benched/os/git.h"

namespace benched {
namespace {

bool share_executable(const RunHeader& one, const RunHeader& other) {
  return std::ranges::any_of(one.environment.executables, [&](const Executable& executable) {
    return other.environment.find(executable.name) != nullptr;
  });
}

/// An experiment that ran after the suite must not stand in for it.
void refuse_experiment(History& history, const std::string& run) {
  for (const StoreEntry& entry : history.entries()) {
    if (is_current(entry) && history.accepts(entry) &&
        experiment_run_of(history.header(entry)).empty())
      throw input_error(
          "'latest' is the experiment's run {}, so the suite would not be judged; gate the suite "
          "before the experiment or by its run's id, and the experiment with run=NAME",
          run);
  }
}

void warn_of_other_commit(const Config& config, const RunHeader& head, Sink& sink) {
  try {
    const auto repository = os::Repository::discover(config.folder_of(config.subject));
    if (!repository) return;
    const auto measured = repository->find_commit(head.code().revision);
    const auto checked_out = repository->find_commit("HEAD");
    if (!measured || !checked_out || measured->hash == checked_out->hash) return;
    sink.warn(fmt::format(
        "'latest' measured {}, and not the checked-out {}; `HEAD` selects that commit's run",
        short_hash(measured->hash), short_hash(checked_out->hash)));
  } catch (const Error& error) {
    log_debug("'latest' is not checked against git: {}", error.what());
  }
}

void warn_of_sibling(History& history, const RunHeader& head, Sink& sink) {
  for (const StoreEntry& entry : history.entries()) {
    if (!is_current(entry) || entry.key.run_id == head.run_id) continue;
    const RunHeader& other = history.header(entry);
    if (other.code().revision == head.code().revision && !share_executable(head, other) &&
        history.accepts(entry)) {
      sink.warn(
          fmt::format("the run {} has other executables of the same commit, and is not judged; "
                      "gate each with --group NAME",
                      other.short_id()));
    }
    return;
  }
}

}  // namespace

void check_latest(const Config& config, History& history, const RunHeader& head, Sink& sink) {
  if (const std::string run = experiment_run_of(head); !run.empty()) {
    refuse_experiment(history, run);
  } else if (!head.code().revision.empty()) {
    warn_of_other_commit(config, head, sink);
    warn_of_sibling(history, head, sink);
  }
}

void require_newest(const std::string& text, const Run& head, const RunHeader& newest) {
  const bool is_same_suite =
      newest.origin != Origin::imported || share_executable(head.header, newest);
  const auto is_left_out = [&](const Measurement& one) { return newest.left_out(one); };
  if (newest.run_id == head.header.run_id || !is_same_suite ||
      std::ranges::all_of(head.measurements, is_left_out))
    return;
  throw Error(ErrorKind::incompatible,
              fmt::format("the selected benchmarks are missing from the run {}, so '{}' would be "
                          "the older {}; name that by its id to judge it",
                          newest.short_id(), text, head.header.short_id()));
}

void warn_of_unlikely_base(const std::string& text, const RunHeader& base, const RunHeader& head,
                           Sink& sink) {
  const Identity& before = base.code();
  const Identity& after = head.code();
  if (text != "previous") {
    if (before.dirty == true && base.opened_file.empty() && !base.run_id.starts_with(text))
      sink.warn(fmt::format("'{}' is the run {}, which measured uncommitted changes", text,
                            base.short_id()));
  } else if (!head.opened_file.empty()) {
    sink.warn(fmt::format("'previous' is the run {}; the newest stored one is 'latest'",
                          base.short_id()));
  } else if (!before.revision.empty() && before.revision == after.revision &&
             before.dirty == false && after.dirty == false) {
    sink.warn(fmt::format(
        "base and head both measured {}; `HEAD~1` or merge-base:BRANCH selects an earlier commit",
        short_revision(after.revision)));
  }
}

}  // namespace benched
