#include "benched/model/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "benched/model/shard.h"

namespace benched {

std::string RunHeader::title() const { return opened_file.empty() ? short_id() : opened_file; }

bool Mode::has_launcher_of(const Mode& other) const {
  return launcher == other.launcher && (launcher_digest.empty() || other.launcher_digest.empty() ||
                                        launcher_digest == other.launcher_digest);
}

const Identity& RunHeader::code() const {
  return subject.revision.empty() && subject.version.empty() ? suite : subject;
}

std::string RunHeader::variant() const {
  return environment.executables.empty() ? "" : environment.executables.front().variant;
}

Timestamp RunHeader::order_time() const {
  if (origin != Origin::backfilled) return started_at;
  return subject.commit_date.value_or(suite.commit_date.value_or(started_at)) +
         std::chrono::microseconds(commit_depth.value_or(0));
}

const Shard* RunHeader::shard_with(const Measurement& measurement) const {
  const auto found = std::ranges::find(shards, measurement.shard.value_or(0), &Shard::number);
  return found != shards.end() ? &*found : nullptr;
}

const Machine& RunHeader::machine_of(const Measurement& measurement) const {
  const Shard* shard = shard_with(measurement);
  return shard != nullptr ? shard->machine : machine;
}

const Executable* RunHeader::executable_of(const Measurement& measurement) const {
  const Shard* shard = shard_with(measurement);
  return (shard != nullptr ? shard->environment : environment).find(measurement);
}

bool RunHeader::is_partial() const {
  return is_single_shard() || !selection.takes_everything() || !left_out_executables.empty() ||
         std::ranges::any_of(environment.executables, [](const Executable& executable) {
           return !executable.filter.empty() || !executable.excluded_globs.empty();
         });
}

bool RunHeader::left_out(const Measurement& measurement) const {
  if (!selection.includes(measurement)) return true;
  const Executable* executable = environment.find(measurement);
  // A Catch2 test case goes to one shard whole.
  const bool is_whole_group = executable != nullptr && !executable->harness.empty();
  // The other side of a pair has the same shard anyway.
  if (batch && is_single_shard() && !pair &&
      shard_of(measurement.group, is_whole_group ? "" : measurement.name, batch->shard_count) !=
          batch->shard)
    return true;
  if (executable == nullptr) {
    return contains(left_out_executables, measurement.group) ||
           contains(left_out_executables, measurement.executable);
  }
  return any_glob_matches(executable->excluded_globs, measurement) ||
         !library_filter_accepts(executable->filter, measurement.name);
}

void conclude(Run& run) {
  RunHeader& header = run.header;
  header.counts = {
      .benchmarks = std::ssize(run.measurements),
      .failed = std::ranges::count_if(run.measurements, &Measurement::failed),
      .skipped =
          std::ranges::count(run.measurements, MeasurementStatus::skipped, &Measurement::status),
  };
  const bool unsound = header.counts.failed > 0 || !header.problems.empty() || header.mode.dry_run;
  if (header.status == RunStatus::success && unsound) header.status = RunStatus::failed;
}

void mark_skips(Run& run, const Strings& messages) {
  bool has_changed = false;
  for (Measurement& measurement : run.measurements) {
    if (measurement.status != MeasurementStatus::error) continue;
    // Further lines are the process's stderr.
    const std::string own = split(measurement.message, '\n').front();
    if (std::ranges::none_of(messages, [&](const auto& text) { return has_substring(own, text); }))
      continue;
    measurement.status = MeasurementStatus::skipped;
    has_changed = true;
  }
  if (!has_changed) return;
  if (run.header.status == RunStatus::failed) run.header.status = RunStatus::success;
  conclude(run);
}

std::string failure_summary(const Run& run) {
  if (run.header.status == RunStatus::interrupted) return "it was interrupted";
  Strings causes;
  if (run.header.mode.dry_run) causes.emplace_back("it is a dry run of one iteration");
  for (const std::string& problem : run.header.problems) {
    causes.push_back(split(problem, '\n').front());
  }
  for (const Measurement& measurement : run.measurements) {
    if (!measurement.failed()) continue;
    causes.push_back(fmt::format("{} ({})", measurement.id, name_of(measurement.status)));
  }
  return causes.empty() ? "it is marked as failed" : join_some(causes);
}

Run narrowed(Run run, const Selection& selection) {
  std::erase_if(run.measurements,
                [&](const Measurement& measurement) { return !selection.includes(measurement); });
  return run;
}

}  // namespace benched
