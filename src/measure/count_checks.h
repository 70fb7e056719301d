#pragma once

#include "benched/measure/tallies.h"
#include "benched/os/code_file.h"

namespace benched {

/// Why a count may not stand for the work that is timed.
struct Doubt {
  enum class Kind {
    /// No number of iterations would help.
    lasting,
    /// The average is still moving.
    unsteady,
    /// The native run, which was longer, did other work.
    other_work,
    /// Its later iterations were slower, which may as well be due to caches. That alone is no
    /// reason to refuse the count.
    slower_later,
  };
  Kind kind = Kind::lasting;
  std::string reason;
};

std::optional<Doubt> doubt_about(const Tally& tally, const NativeRun& native, os::CodeFiles& files);

/// Whether two counts of instructions are the same average.
bool are_alike(double one, double other);

/// For the samples of a count that is not exact. Empty if they can be used.
std::string doubt_about(const std::vector<Tally>& samples);

}  // namespace benched
