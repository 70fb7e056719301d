#pragma once

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/model/run.h"

/// The steps of `benched accept`.
namespace benched {

/// The record that the change of these benchmarks in a stored run was intended.
Run accept_change(const Config& config, const std::string& selector, const Strings& globs,
                  const std::string& reason, Sink& sink);

}  // namespace benched
