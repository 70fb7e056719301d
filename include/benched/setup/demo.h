#pragma once

#include "benched/base/sink.h"
#include "benched/os/files.h"

/// The steps of `benched demo`.
namespace benched {

/// Writes a made-up history to `folder`/results, and its HTML report to `folder`. Both are the same
/// every time. Throws when that store holds any other run.
void write_demo(const fs::path& folder, Sink& sink);

}  // namespace benched
