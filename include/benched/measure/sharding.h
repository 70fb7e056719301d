#pragma once

#include <optional>
#include <string>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/model/run.h"

/// Reads `--shard` and `--batch`, which split one run over several machines.
namespace benched {

/// From the values of --shard (I/N or `auto`) and --batch. Nothing when neither is given.
std::optional<Batch> parse_batch(const std::optional<std::string>& shard,
                                 const std::optional<std::string>& batch_id);

void note_shard(const Batch& batch, std::size_t own, std::size_t all, Sink& sink);

/// Counts the earlier attempts at this shard that the store shows, if it can be reached.
void number_attempt(const Config& config, RunHeader& header);

}  // namespace benched
