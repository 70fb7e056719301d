#pragma once

#include <vector>

#include "benched/measure/target.h"
#include "benched/pairing/sides.h"

namespace benched {

/// Records the hash of each executable and of the libraries it loads. Throws when one side would
/// load a library from the other's tree, and says so when the sides are identical.
void inspect_binaries(const Sides& sides, const fs::path& working_tree, std::vector<Target>& base,
                      std::vector<Target>& head, os::Launcher& launcher, Sink& sink);

}  // namespace benched
