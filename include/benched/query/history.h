#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "benched/base/error.h"
#include "benched/base/sink.h"
#include "benched/query/filter.h"
#include "benched/query/retractions.h"
#include "benched/query/run_reader.h"
#include "benched/store/entry.h"

/// How every command reads stored runs.
namespace benched {

using Entries = std::vector<const StoreEntry*>;

/// Whether it may be `latest`, which no side of a pair and no backfilled run is.
bool is_current(const StoreEntry& entry);

/// The configured store, seen through a filter and a reader. Files are opened only when a question
/// needs them, and once.
class History {
 public:
  History(const Config& config, RunReader& reader, Filter filter, Sink& sink,
          Store::Use use = Store::Use::read);

  /// The same listing of the store, under a filter with the same `since`.
  [[nodiscard]] History with(Filter filter) const;

  /// Newest first, back to the filter's `since`. `accepts` checks the rest, except the status.
  [[nodiscard]] const std::vector<StoreEntry>& entries() const { return entries_; }
  /// By run id. They are among the entries only where the filter takes them.
  [[nodiscard]] const std::map<std::string, Retracted>& retracted() const { return retracted_; }
  [[nodiscard]] const Filter& filter() const { return filter_; }

  /// These three throw when the run cannot be read.
  bool accepts(const StoreEntry& entry);
  const RunHeader& header(const StoreEntry& entry);
  /// Whole, whatever the filter says of its benchmarks.
  const Run& load(const StoreEntry& entry);
  /// The same by its id. Null where no entry has that.
  const Run* find(const std::string& run_id);

  /// Says that these are about to be read, so that a remote store sends them together.
  void prefetch(const Entries& entries, Store::Part part);

  /// The newest runs that pass, oldest first. An unreadable one is passed over with a warning.
  std::vector<RunHeader> newest_headers(std::size_t limit);

  /// Runs in the order of the runs, on the caller's thread. Returns whether to go on.
  using Take = std::function<bool(const Run&)>;
  /// May run on any thread, and should leave as little as it can to its result.
  using Digest = std::function<Take(Run&)>;

  /// Hands over each run that passes, oldest first and with only the filter's benchmarks, and keeps
  /// none. Returns an error for each that cannot be read.
  std::vector<Error> each_run(const Digest& digest);

  /// The same, but newest first, and without the sides of pairs. It is likely to be stopped after
  /// `expected` runs.
  std::vector<Error> newest_ordinary_runs(std::size_t expected, const Digest& digest);

  /// The same for these, in their order.
  std::vector<Error> read_each(const Entries& entries, std::size_t expected, const Digest& digest);

  /// Newest first, and whatever the filter says of them.
  std::vector<RunHeader> headers_of(RunKind kind, std::vector<Error>& unreadable);

  /// For a gate. Throws where a run that is dated in the future hides one that was just made.
  void check_dates() const;

  /// Why nothing may have been found, and what to do about it.
  [[nodiscard]] std::string advice() const;

 private:
  struct ReadResult {
    Run run;
    /// Null for a run that does not pass.
    Take take;
    /// Whether the reader must see it in its turn.
    bool is_waiting = false;
    std::optional<Error> unreadable;
  };

  ReadResult read_one(const StoreEntry& entry, Run used, const Digest& digest);
  Take digest_wanted(Run& run, const Digest& digest);
  Entries passing(const Entries& entries, std::vector<Error>& unreadable);
  [[nodiscard]] bool wants(RunStatus status) const;
  [[nodiscard]] Entries with_wanted_status(
      const std::function<bool(const StoreEntry&)>& test) const;

  Location location_;
  std::shared_ptr<Store> store_;
  RunReader* reader_;
  Filter filter_;
  Sink* sink_;
  bool store_is_empty_ = true;
  std::vector<StoreEntry> entries_;
  std::map<std::string, Retracted> retracted_;
  std::map<const StoreEntry*, RunHeader> headers_;
  std::map<const StoreEntry*, Run> runs_;
};

}  // namespace benched
