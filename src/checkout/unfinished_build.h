#pragma once

#include <functional>

#include "benched/config/config.h"

/// A build in the user's own tree that is killed may leave half a file, which its next run would
/// take for a whole one.
namespace benched {

/// Runs `build`, which writes into `folders`. If the last one was cut short, this one redoes its
/// work.
void build_to_the_end(const Config& config, const std::vector<fs::path>& folders,
                      const std::function<void()>& build);

}  // namespace benched
