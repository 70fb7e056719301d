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
    /// The native run's later iterations were slower, which may just be due to caches. That alone
    /// is no reason to refuse the count.
    slower_later,
  };
  Kind kind = Kind::lasting;
  std::string reason;
};

std::optional<Doubt> doubt_about(const Tally& tally, const NativeRun& native, os::CodeFiles& files);

/// Whether two averages of instructions agree within the tolerance.
bool are_alike(double one, double other);

/// Why the samples of a varying count cannot be used. Empty if they can.
std::string doubt_about(const std::vector<Tally>& samples);

}  // namespace benched
