#pragma once

#include <string>
#include <vector>

#include "benched/model/run.h"

/// Says whether two runs may be compared, and which of their benchmarks correspond.
namespace benched {

struct Difference {
  /// "machine.cores"
  std::string field;
  std::string base;
  std::string head;

  bool operator==(const Difference&) const = default;
};
using Differences = std::vector<Difference>;

/// "machine.cores: 2 against 4; ..."
std::string describe(const Differences& differences);

/// In all three, a fact that an imported side lacks is no difference.
Differences subject_differences(const RunHeader& base, const RunHeader& head);

/// In the machines that measured one benchmark on each side.
Differences machine_differences(const RunHeader& base, const Machine& before, const RunHeader& head,
                                const Machine& after);

/// In the toolchains that built one benchmark on each side.
/// Null stands for one that is not known.
Differences toolchain_differences(const RunHeader& base, const Executable* before,
                                  const RunHeader& head, const Executable* after);

/// What is to be compared. Counts need only the same platform where times need the same machine.
enum class Compared { anything, only_counts };

/// Whether the subject, the machine and the toolchain of every shared executable agree, for all
/// shards that may have a benchmark in common.
bool are_comparable(const RunHeader& base, const RunHeader& head,
                    Compared what = Compared::anything);

/// Whether the two are known to be the same code: by digest, or else by commit.
bool have_same_sources(const Identity& one, const Identity& other);
bool have_same_sources(const RunHeader& one, const RunHeader& other);

/// Whether they are imports of two named suites, such as one for Linux and one for macOS.
bool are_different_suites(const RunHeader& base, const RunHeader& head);

/// Whether benchmarks are matched by name alone, because each side is one executable or file.
bool match_by_name(const RunHeader& base, const RunHeader& head);

/// For each of head's measurements, base's of the same benchmark or else null.
std::vector<const Measurement*> counterparts(const Run& base, const Run& head);

/// Without its readings, and with the id that it would have in `run`, if that has one executable.
Measurement as_in_lone_executable(const Measurement& benchmark, const RunHeader& run);

/// A hash of its name, code and inputs. Nothing where any of them is not known.
std::optional<std::size_t> work_of(const RunHeader& run, const Measurement& measurement);

/// Whether it is known that the same code ran with the same inputs and settings, on a like machine.
bool is_same_work(const RunHeader& base, const Measurement& before, const RunHeader& head,
                  const Measurement& after);

}  // namespace benched
