#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "benched/base/hash.h"
#include "benched/base/time.h"
#include "benched/model/context.h"
#include "benched/model/measurement.h"
#include "benched/model/selection.h"

/// One invocation's results and context, as they are stored.
namespace benched {

inline constexpr std::int64_t current_schema_version = 1;
/// Higher, so that a benched that would go on using a retracted run asks for an upgrade.
inline constexpr std::int64_t retraction_schema_version = 2;

enum class RunStatus { success, failed, interrupted };
constexpr auto names_of(RunStatus /*unused*/) {
  return std::array{"success", "failed", "interrupted"};
}

enum class RunKind { ordinary, paired, accepted, retraction };
constexpr auto names_of(RunKind /*unused*/) {
  return std::array{"ordinary", "paired", "accepted", "retraction"};
}

enum class Origin { measured, imported, backfilled };
constexpr auto names_of(Origin /*unused*/) {
  return std::array{"measured", "imported", "backfilled"};
}

struct Mode {
  bool quick = false;
  bool dry_run = false;
  std::optional<std::int64_t> rounds;
  /// Seconds, or a count of iterations such as "10x".
  std::string min_time;
  Isolation isolation = Isolation::benchmark;
  /// The program alone, since its arguments may hold a secret.
  std::string launcher;
  /// Tells its arguments apart. Empty in older runs.
  std::string launcher_digest;

  [[nodiscard]] bool has_launcher_of(const Mode& other) const;
};

inline constexpr double default_confidence = 0.99;

/// A gate as the user wrote it.
struct GateSettings {
  struct Rule {
    std::string benchmark;
    Strings fail_if;

    bool operator==(const Rule&) const = default;
  };

  Strings metrics;
  Strings fail_if;
  std::vector<Rule> rules;
  Strings accept;
  double confidence = default_confidence;
  bool fail_inconclusive = false;
  bool allow_missing = false;
  bool allow_mismatch = false;
  bool allow_undecided = false;
  bool shows_counts = false;

  bool operator==(const GateSettings&) const = default;
};

enum class PairSide { base, head };
constexpr auto names_of(PairSide /*unused*/) { return std::array{"base", "head"}; }

/// What links the two runs of one A/B comparison, and lets its verdicts be worked out again.
struct Pair {
  std::string id;
  PairSide side = PairSide::base;
  /// What the user called this side.
  std::string title;
  /// The other side's run id.
  std::string partner;
  /// How many benchmarks shared the allowance for false alarms, times the number of shards.
  std::int64_t intervals = 0;
  GateSettings gate;
};

/// The word that a change was intended.
struct Acceptance {
  /// The run that it came with. The record's suite and subject are that run's.
  std::string run_id;
  /// Globs. Empty for all.
  Strings benchmarks;
  std::string reason;
};

/// Takes runs out of the history, or brings them back.
struct Retraction {
  /// One run, or both sides of a pair.
  Strings run_ids;
  std::string reason;
  /// The retractions that it cancels. With any, it retracts nothing itself.
  Strings undoes;
};

/// A run's place in work that was split over several machines.
struct Batch {
  /// Empty for a shard that stands alone.
  std::string id;
  /// These are 0 in the joined run.
  std::int64_t shard = 1;
  std::int64_t shard_count = 1;
  std::int64_t attempt = 1;
  /// The ids of the run that this shard joins, and of that run's other side.
  std::string run_id;
  std::string partner;
};

/// What a joined run keeps of each shard's header.
struct Shard {
  std::int64_t number = 1;
  std::string run_id;
  std::int64_t attempt = 1;
  RunStatus status = RunStatus::success;
  Machine machine;
  Environment environment;
  std::string pair_id;
  std::int64_t intervals = 0;
};

/// Readings taken while a benchmark ran.
struct Timeline {
  std::string measurement;
  std::string name;
  std::string unit;
  std::vector<double> seconds;
  std::vector<double> values;
};

struct Counts {
  std::int64_t benchmarks = 0;
  std::int64_t failed = 0;
  std::int64_t skipped = 0;
};

struct Provenance {
  std::string benched_version;
  std::string host_name;
  /// The file that the run was read from.
  std::string source;
  std::string source_sha256;
  std::string source_format;
  /// What a reader of these numbers should know of that format.
  Strings notes;
  /// Of a backfilled run: a hash of the build command, the compilers and their flags.
  std::string build_recipe;
  /// Shared by the runs that one `benched experiment` made.
  std::string experiment_id;
  std::optional<double> load_average;
  /// What the program added to Google Benchmark's context.
  Labels context;
};

/// All of a run but its readings: enough to list and to select it.
struct RunHeader {
  std::int64_t schema_version = current_schema_version;
  std::string run_id;
  Timestamp started_at;
  Timestamp ended_at;
  RunStatus status = RunStatus::success;
  RunKind kind = RunKind::ordinary;
  Origin origin = Origin::measured;
  /// For a backfilled run, how many commits lead up to its own. It orders those of one second.
  std::optional<std::int64_t> commit_depth;
  /// Failures that belong to no single benchmark.
  Strings problems;
  Counts counts;
  Mode mode;
  Selection selection;
  /// Executables that were there, and were not asked for.
  Strings left_out_executables;
  std::optional<Pair> pair;
  std::optional<Batch> batch;
  std::optional<Acceptance> accepted;
  std::optional<Retraction> retraction;
  /// Of a clean build, where that was asked for.
  std::optional<double> build_seconds;
  /// Only in a joined run, whose own machine and environment are those of the first.
  std::vector<Shard> shards;
  Identity suite;
  Identity subject;
  Machine machine;
  Environment environment;
  Provenance provenance;
  /// The result file that stands in for a stored run. Never written.
  std::string opened_file;
  /// The reason that a retraction gives for it. Never stored.
  std::string retracted;

  [[nodiscard]] std::string short_id() const { return short_hash(run_id); }
  /// What to call it in a message: its file, or its short id.
  [[nodiscard]] std::string title() const;
  /// The subject, or the suite where nothing is known of the subject's code.
  [[nodiscard]] const Identity& code() const;
  /// Empty for the project's usual build.
  [[nodiscard]] std::string variant() const;
  /// Its place in the history.
  [[nodiscard]] Timestamp order_time() const;
  /// Null unless it is a joined run.
  [[nodiscard]] const Shard* shard_with(const Measurement& measurement) const;
  [[nodiscard]] const Machine& machine_of(const Measurement& measurement) const;
  /// What ran that benchmark, or would have. Null when that is not known.
  [[nodiscard]] const Executable* executable_of(const Measurement& measurement) const;
  /// How many shards the suite was split into.
  [[nodiscard]] std::int64_t shard_count() const { return batch ? batch->shard_count : 1; }
  /// Whether it is one of several shards, seen without the others.
  [[nodiscard]] bool is_single_shard() const { return shard_count() > 1 && shards.empty(); }
  /// Whether it was narrowed down in any way.
  [[nodiscard]] bool is_partial() const;
  /// Whether it would have passed over this benchmark even if it existed.
  [[nodiscard]] bool left_out(const Measurement& measurement) const;
};

struct Run {
  RunHeader header;
  std::vector<Measurement> measurements;
  std::vector<Timeline> timelines;
};

/// Sets the counts, and makes a success a failure where anything failed.
void conclude(Run& run);

/// Takes errors whose message has one of these texts for skips, which may make the run a success.
void mark_skips(Run& run, const Strings& messages);

/// Why a run is not a success, in one line.
std::string failure_summary(const Run& run);

/// Drops the measurements that `selection` does not include.
Run narrowed(Run run, const Selection& selection);

}  // namespace benched
