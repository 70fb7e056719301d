#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "benched/base/enum_names.h"
#include "benched/base/units.h"
#include "benched/model/cause.h"
#include "benched/model/statistics.h"

/// One benchmark's results within a run: its name, its parameters and its measures.
namespace benched {

using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// In the order of the benchmark's name.
using Parameters = std::vector<std::pair<std::string, Value>>;

enum class Better { lower, higher };
constexpr auto names_of(Better /*unused*/) { return std::array{"lower", "higher"}; }

/// Limits that the source gave for its value.
struct Bounds {
  std::optional<double> lower;
  std::optional<double> upper;
};

/// For each sample, which round it is from. The other side's sample has the same index.
struct Pairing {
  std::vector<std::int64_t> indexes;
  /// Releases up to 0.2.0 had several ways to take a pair. These only keep their documents whole.
  std::string schedule = "alone";
  std::vector<std::string> stages;
};

/// Whether a count was the same in another process, with other addresses and seeds.
enum class Counted { exact, varying };
constexpr auto names_of(Counted /*unused*/) { return std::array{"exact", "varying"}; }

/// A value that was not finite is NaN here and null in JSON.
struct Measure {
  std::string unit;
  std::optional<Better> better;
  std::vector<double> samples;
  Statistics stats;
  std::optional<Bounds> bounds;
  std::optional<Pairing> pairing;
  /// Only for what Callgrind counted. A benchmark's own counter may have the same name.
  std::optional<Counted> counted;

  /// Whether it is a time or a rate, and so depends on the machine and on where the code lies.
  [[nodiscard]] bool is_timed() const { return benched::is_timed(unit); }
};

using Measures = std::map<std::string, Measure>;

inline constexpr const char* time_measure = "time";
inline constexpr const char* cpu_time_measure = "cpu_time";
inline constexpr const char* peak_memory_measure = "peak_memory";
/// Only in pairs that releases up to 0.2.0 stored.
inline constexpr const char* shared_cpu_time_measure = "shared_cpu_time";

inline constexpr const char* instructions_measure = "instructions";
inline constexpr const char* allocations_measure = "allocations";
inline constexpr const char* allocated_bytes_measure = "allocated_bytes";
inline constexpr const char* l1_misses_measure = "l1_cache_misses";
inline constexpr const char* cache_misses_measure = "cache_misses";
inline constexpr const char* branch_misses_measure = "branch_misses";
inline constexpr std::array count_measures{instructions_measure,    allocations_measure,
                                           allocated_bytes_measure, l1_misses_measure,
                                           cache_misses_measure,    branch_misses_measure};
inline constexpr const char* code_size_measure = "code_size";
inline constexpr const char* data_size_measure = "data_size";
inline constexpr const char* build_time_measure = "build_time";
/// The statistic of a source that gave one number and no word on what it is. It answers for all.
inline constexpr const char* lone_value = "value";

/// Google Benchmark's fit over a family. The coefficients are in seconds.
struct Complexity {
  std::string big_o;
  double real_coefficient = 0;
  double cpu_coefficient = 0;
  std::optional<double> rms;
};

enum class MeasurementStatus { ok, skipped, error, crashed, timeout };
constexpr auto names_of(MeasurementStatus /*unused*/) {
  return std::array{"ok", "skipped", "error", "crashed", "timeout"};
}

/// The group of all commands that are measured as benchmarks.
inline constexpr const char* command_group = "command";

/// What a benchmark was called before an alias.
struct FormerName {
  std::string id;
  std::string name;
  std::string family;
  std::string group;
};

/// Among a benchmark's inputs, these stand for its arguments and variables, for the files that are
/// not the project's, and for whatever cannot be known, such as a server's answers.
inline constexpr const char* settings_input = "(settings)";
inline constexpr const char* other_files_input = "(other files)";
inline constexpr const char* unknown_input = "(unknown)";

/// What `run` measured afterwards of a benchmark that seemed to have moved. It holds only times
/// and rates.
struct Recheck {
  /// The id of the run that it seemed to have moved from.
  std::string against;
  /// Rounds of that run's executable and this run's.
  Measures base;
  Measures head;
  /// How many benchmarks shared the allowance for false alarms.
  std::int64_t intervals = 0;
  /// Further samples, taken as the run's own were.
  Measures repeats;
  /// Set where nothing is known to have changed, and without samples where nothing has. Only 0.2.0
  /// gave it a value.
  std::optional<double> noise;
};

struct Measurement {
  std::string id;
  std::string name;
  std::string family;
  std::string group;
  Parameters parameters;
  MeasurementStatus status = MeasurementStatus::ok;
  std::string message;
  std::string label;
  /// How many really ran. An argument may be called `threads` too.
  std::int64_t threads = 1;
  /// The good ones, also where only their aggregates were reported.
  std::int64_t repetitions = 0;
  /// One count for each sample of `time`.
  std::vector<std::int64_t> iterations;
  std::optional<Complexity> complexity;
  Measures measures;
  /// The name in the run's environment of what ran it, where that is not its group.
  std::string executable;
  /// Whether its source keeps it out of gates.
  bool exempt = false;
  /// In a joined run, the number of the shard that measured it.
  std::optional<std::int64_t> shard;
  /// Samples of a pair whose sides were linked anew. Their indexes number the placements.
  Measures placed;
  /// Why it has none, where its change called for them.
  std::string unplaced;
  /// In the head of a pair, for one of the worst regressions.
  std::optional<Cause> cause;
  std::optional<TimeCause> time_cause;
  /// Why it lacks counts that were asked for, and what to do.
  std::string uncounted;
  std::vector<Recheck> rechecks;
  /// By path, a digest of each of the project's files that it read, loaded or started. Empty where
  /// that was not watched.
  std::map<std::string, std::string> inputs;
  /// Whether it stands for a file's size or the build's time, and is no benchmark. Never stored.
  bool is_of_build = false;
  /// From today's aliases, so that a selection may use either name. Never stored.
  std::vector<FormerName> former_names;

  [[nodiscard]] bool ok() const { return status == MeasurementStatus::ok; }
  [[nodiscard]] bool failed() const { return !ok() && status != MeasurementStatus::skipped; }
  /// Nothing unless Callgrind counted that measure.
  [[nodiscard]] std::optional<Counted> counted(const std::string& measure) const;
  /// The name with its suffix for repeats, which is unique within the group.
  [[nodiscard]] std::string local_id() const;
  /// Every benchmark has `threads`, though only those that ask for it list it.
  [[nodiscard]] std::optional<Value> parameter(const std::string& key) const;
};

/// The family with its template arguments and capture: what one call registered, and one fit spans.
std::string registration_of(const Measurement& measurement);

/// Each of `starts` with each value of one more parameter, which changes fastest.
std::vector<Parameters> combine(const std::vector<Parameters>& starts, const std::string& key,
                                const std::vector<Value>& values);

/// A number where the text is one, otherwise the text. A fraction that ends in 0 stays text.
Value parse_value(const std::string& text);
std::string to_text(const Value& value);
/// Whether `text`, as a user would type it, stands for `value`.
bool value_matches(const Value& value, const std::string& text);

/// Without readings, but with the unit and direction that this name is known to have.
Measure blank_measure(const std::string& name);

/// `measure` holding only that one number.
Measure with_lone_value(Measure measure, double value);

/// Computes the statistics from the finite samples. Without samples, the reported ones stay.
void summarize(Measure& measure);

Measurement without_readings(Measurement measurement);

/// Adds the samples of `round` to those of `total`, which has them from so many repetitions.
void pool(Measures& total, std::int64_t repetitions, const Measurement& round);

/// Adds a further round of the same benchmark. The first status that is not ok stays.
void add_round(Measurement& total, const Measurement& round);

}  // namespace benched
