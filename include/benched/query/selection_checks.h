#pragma once

#include "benched/query/history.h"

/// A selector may give a successful run that is not the one that a gate was meant to judge.
namespace benched {

/// Throws where `latest` is an experiment's run. Warns where it is of another commit than HEAD, or
/// only one of that commit's runs.
void check_latest(const Config& config, History& history, const RunHeader& head, Sink& sink);

/// `newest` is what `text` gives without the filter on benchmarks. Throws where that is another
/// run, which was asked for head's benchmarks and lacks them.
void require_newest(const std::string& text, const Run& head, const RunHeader& newest);

void warn_of_unlikely_base(const std::string& text, const RunHeader& base, const RunHeader& head,
                           Sink& sink);

}  // namespace benched
