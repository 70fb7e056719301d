#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/model/context.h"

/// The facts that decide whether two timings may be compared.
namespace benched {

struct Trait {
  std::string field;
  /// Empty when it is not known.
  std::string value;
};
using Traits = std::vector<Trait>;

/// Without the host's name, the kernel's patch level and the memory's last half GiB.
Traits traits_of(const Machine& machine);
/// Without the compiler's patch level, and flags that do not change the generated code.
Traits traits_of(const Executable& executable);

/// Empty for what ran in no container of an experiment.
std::string describe_container(const Environment& environment);

/// In a container, the limit is all the memory there is.
std::optional<double> usable_gibibytes(const Machine& machine);

/// "Desktop CPU, 16 cores, 64 GiB, Debian 12"
std::string describe_hardware(const Machine& machine);

std::string fingerprint(const Traits& traits);
std::string fingerprint(const Environment& environment);

/// "gcc 12"
std::string toolchain_name(const Executable& executable);
/// The different toolchains of a run, as "gcc 12 Release".
Strings toolchain_names(const Environment& environment);

/// Sorted, and with only the last of several that contradict each other.
Strings code_generation_flags(const Strings& flags);

/// The defines that are not among those, sorted. A version, a commit, a date or a path says where
/// code came from and not what it does, so such a define is left out.
Strings own_defines(const Strings& flags);

/// Nothing when the flags are not known.
std::optional<bool> is_optimized(const Executable& executable);

}  // namespace benched
