#pragma once

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/model/run.h"

/// The steps of `benched accept` and `benched retract`. Each gives a record that is not stored yet.
namespace benched {

/// The record that the change of these benchmarks in a stored run was intended.
Run accept_change(const Config& config, const std::string& selector, const Strings& globs,
                  const std::string& reason, Sink& sink);

Run retract_run(const Config& config, const std::string& selector, const std::string& reason,
                Sink& sink);

/// `id` is the start of a retracted run's.
Run undo_retraction(const Config& config, const std::string& id, const std::string& reason,
                    Sink& sink);

}  // namespace benched
