#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "benched/store/store.h"

/// Jobs on a whole store. Each goes on past a damaged file, names it, and leaves it alone.
namespace benched {

struct Damage {
  std::string file;
  std::string problem;
};

struct Compaction {
  /// Those that went into the new archives, and were deleted.
  std::size_t documents = 0;
  std::size_t merged_archives = 0;
  std::uint64_t bytes_before = 0;
  std::size_t new_archives = 0;
  std::uint64_t bytes_after = 0;
  std::vector<Damage> damage;
};

/// Archives all but the newest `keep` raw documents, together with the small archives. It is safe
/// to stop at any point, and beside any other command. A dry run changes nothing.
Compaction compact(const Config& config, std::size_t keep, bool dry_run, Sink& sink);

struct Verification {
  /// Those with an intact copy.
  std::size_t runs = 0;
  std::size_t documents = 0;
  std::size_t archives = 0;
  std::vector<Damage> damage;
};

/// Reads every byte, from the store itself and not from the cache.
Verification verify(const Config& config, Sink& sink);

struct Transfer {
  std::size_t copied = 0;
  std::size_t present = 0;
  std::vector<Error> unreadable;
};

/// Copies the runs whose ids `to` lacks, byte for byte, as raw documents.
Transfer sync(const Config& config, const Location& from, const Location& to, Sink& sink);

}  // namespace benched
