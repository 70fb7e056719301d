#include "benched/query/history.h"

#include <algorithm>
#include <bit>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/read_ahead.h"
#include "benched/store/masking.h"
#include "run_order.h"

namespace benched {
namespace {

/// How many to download at a time where it is not known how many will pass a filter.
constexpr std::size_t search_step = 32;

Entries slice(const Entries& entries, std::size_t start, std::size_t count) {
  const auto* first = entries.data() + start;
  return {first, first + std::min(count, entries.size() - start)};
}

/// Runs that have been handed over, and whose memory later ones may have.
class UsedRuns {
 public:
  void put(Run run) {
    const std::scoped_lock lock(mutex_);
    runs_.push_back(std::move(run));
  }

  Run take() {
    const std::scoped_lock lock(mutex_);
    if (runs_.empty()) return {};
    Run last = std::move(runs_.back());
    runs_.pop_back();
    return last;
  }

 private:
  std::mutex mutex_;
  std::vector<Run> runs_;
};

}  // namespace

bool is_current(const StoreEntry& entry) {
  return entry.key.kind == RunKind::ordinary && entry.key.origin != Origin::backfilled;
}

History::History(const Config& config, RunReader& reader, Filter filter, Sink& sink, Store::Use use)
    : location_(config.results),
      store_(std::make_shared<Store>(config, use, sink)),
      reader_(&reader),
      filter_(std::move(filter)),
      sink_(&sink),
      entries_(join_batches(store_->list_with_skips())),
      retracted_(find_retracted(*store_, entries_)) {
  store_is_empty_ = entries_.empty();
  std::erase_if(entries_, [&](const StoreEntry& entry) {
    return (filter_.since && entry.key.order_time < *filter_.since) ||
           (!filter_.takes_retracted && retracted_.contains(entry.key.run_id));
  });
  Entries order(entries_.size());
  std::ranges::transform(entries_, order.begin(), [](const StoreEntry& one) { return &one; });
  // Far enough for `latest` and `previous`.
  order_asv_runs(*store_, order, filter_.asks_of_header() ? SIZE_MAX : 2);
  if (std::ranges::is_sorted(order)) return;
  std::vector<StoreEntry> ordered;
  ordered.reserve(order.size());
  for (const StoreEntry* entry : order) ordered.push_back(*entry);
  entries_ = std::move(ordered);
}

History History::with(Filter filter) const {
  History wider = *this;
  wider.filter_ = std::move(filter);
  // Their keys point into this one's entries.
  wider.headers_.clear();
  wider.runs_.clear();
  return wider;
}

bool History::accepts(const StoreEntry& entry) {
  if (!filter_.accepts(header(entry))) return false;
  const Selection& wanted = filter_.benchmarks;
  return wanted.takes_everything() ||
         std::ranges::any_of(reader_->apply(read_run(*store_, entry)).measurements,
                             [&](const Measurement& found) { return wanted.includes(found); });
}

const RunHeader& History::header(const StoreEntry& entry) {
  const auto found = headers_.find(&entry);
  if (found != headers_.end()) return found->second;
  // The further a search goes, the further it is likely to go on.
  if (const std::size_t read = headers_.size(); read >= 4 && std::has_single_bit(read)) {
    Entries ahead;
    for (const StoreEntry* next = &entry; next <= &entries_.back() && ahead.size() < read; ++next)
      ahead.push_back(next);
    prefetch(ahead, Store::Part::header);
  }
  return headers_.emplace(&entry, read_header(*store_, entry)).first->second;
}

const Run* History::find(const std::string& run_id) {
  const auto entry =
      std::ranges::find(entries_, run_id, [](const StoreEntry& one) { return one.key.run_id; });
  return entry != entries_.end() ? &load(*entry) : nullptr;
}

const Run& History::load(const StoreEntry& entry) {
  const auto found = runs_.find(&entry);
  if (found != runs_.end()) return found->second;
  Run& run = runs_.emplace(&entry, reader_->apply(read_run(*store_, entry))).first->second;
  if (retracted_.contains(entry.key.run_id))
    run.header.retracted = retracted_.at(entry.key.run_id).reason;
  return run;
}

void History::prefetch(const Entries& entries, Store::Part part) {
  if (location_.is_folder()) return;
  std::vector<const RunKey*> keys;
  for (const StoreEntry* entry : entries)
    std::ranges::copy(entry->parts(), std::back_inserter(keys));
  store_->prefetch(keys, part);
}

std::vector<RunHeader> History::newest_headers(std::size_t limit) {
  Entries wanted = with_wanted_status([](const StoreEntry&) { return true; });
  order_asv_runs(*store_, wanted, limit);
  const std::size_t step = filter_.is_empty() ? limit : std::max(limit, search_step);
  const Store::Part part =
      filter_.benchmarks.takes_everything() ? Store::Part::header : Store::Part::whole;
  std::vector<RunHeader> headers;
  for (std::size_t i = 0; i < wanted.size() && headers.size() < limit; ++i) {
    if (i % step == 0) prefetch(slice(wanted, i, step), part);
    try {
      RunHeader found = read_header(*store_, *wanted[i]);
      mask_secrets(found, reader_->secrets());
      if (retracted_.contains(found.run_id)) found.retracted = retracted_.at(found.run_id).reason;
      if (part == Store::Part::header ? filter_.accepts(found) : accepts(*wanted[i]))
        headers.push_back(std::move(found));
    } catch (const Error& error) {
      rethrow_unless_damage(error);
      sink_->warn(error.what());
    }
  }
  std::ranges::reverse(headers);
  return headers;
}

std::vector<Error> History::each_run(const Digest& digest) {
  Entries oldest_first = with_wanted_status([](const StoreEntry&) { return true; });
  order_asv_runs(*store_, oldest_first, SIZE_MAX);
  std::ranges::reverse(oldest_first);
  return read_each(oldest_first, SIZE_MAX, digest);
}

std::vector<Error> History::newest_ordinary_runs(std::size_t expected, const Digest& digest) {
  return read_each(
      with_wanted_status([](const StoreEntry& one) { return one.key.kind == RunKind::ordinary; }),
      expected, digest);
}

std::vector<RunHeader> History::headers_of(RunKind kind, std::vector<Error>& unreadable) {
  Entries wanted;
  for (const StoreEntry& entry : entries_) {
    if (entry.key.kind == kind) wanted.push_back(&entry);
  }
  prefetch(wanted, Store::Part::header);
  std::vector<RunHeader> headers;
  for (const StoreEntry* entry : wanted) {
    try {
      headers.push_back(read_header(*store_, *entry));
    } catch (const Error& error) {
      rethrow_unless_damage(error);
      unreadable.push_back(error);
    }
  }
  return headers;
}

History::Take History::digest_wanted(Run& run, const Digest& digest) {
  run = filter_.narrowed(reader_->apply(std::move(run)));
  // Only a batch's headers show that its shards do not fit together.
  const bool is_misfit = !run.header.shards.empty() && !wants(run.header.status);
  return run.measurements.empty() || is_misfit ? nullptr : digest(run);
}

History::ReadResult History::read_one(const StoreEntry& entry, Run used, const Digest& digest) {
  ReadResult result;
  try {
    result.run = read_run(*store_, entry, std::move(used));
  } catch (const Error& error) {
    rethrow_unless_damage(error);
    return {.unreadable = error};
  }
  result.is_waiting = RunReader::learns_from(result.run);
  if (!result.is_waiting) result.take = digest_wanted(result.run, digest);
  return result;
}

Entries History::passing(const Entries& entries, std::vector<Error>& unreadable) {
  if (!filter_.asks_of_header()) return entries;
  Entries passed;
  for (const StoreEntry* entry : entries) {
    try {
      if (filter_.accepts(read_header(*store_, *entry))) passed.push_back(entry);
    } catch (const Error& error) {
      rethrow_unless_damage(error);
      unreadable.push_back(error);
    }
  }
  return passed;
}

std::vector<Error> History::read_each(const Entries& entries, std::size_t expected,
                                      const Digest& digest) {
  std::vector<Error> unreadable;
  std::size_t fetched = 0;
  UsedRuns used;
  // No step is longer than may be needed, or a damaged run that is not needed would be reported.
  for (std::size_t start = 0, taken = 0; start < entries.size();) {
    const Entries next = slice(entries, start, std::max<std::size_t>(expected - taken, 1));
    if (filter_.asks_of_header() && start + next.size() > fetched) {
      const Entries ahead = slice(entries, start, std::max(next.size(), search_step));
      prefetch(ahead, Store::Part::header);
      fetched = start + ahead.size();
    }
    start += next.size();
    const Entries step = passing(next, unreadable);
    prefetch(step, Store::Part::whole);
    ReadAhead<ReadResult> reader(
        step.size(), [&](std::size_t i) { return read_one(*step[i], used.take(), digest); });
    for (std::size_t i = 0; i < step.size(); ++i) {
      ReadResult arrival = reader.next();
      if (arrival.unreadable) unreadable.push_back(*arrival.unreadable);
      if (arrival.is_waiting) arrival.take = digest_wanted(arrival.run, digest);
      if (!arrival.take) continue;
      taken = std::min(taken + 1, expected);
      if (!arrival.take(arrival.run)) return unreadable;
      used.put(std::move(arrival.run));
    }
  }
  return unreadable;
}

bool History::wants(RunStatus status) const {
  return filter_.statuses.empty() || contains(filter_.statuses, status);
}

Entries History::with_wanted_status(const std::function<bool(const StoreEntry&)>& test) const {
  Entries found;
  for (const StoreEntry& entry : entries_) {
    if (wants(entry.key.status) && test(entry)) found.push_back(&entry);
  }
  return found;
}

void History::check_dates() const {
  // A date without a zone may be off by most of a day.
  constexpr std::chrono::days slack(1);
  const Timestamp current = now();
  const StoreEntry* ahead = nullptr;
  for (const StoreEntry& entry : entries_) {
    const Timestamp time = entry.key.order_time;
    if (time > current && is_current(entry)) ahead = &entry;
    if (time > current) continue;
    if (ahead == nullptr || ahead->key.order_time < current + slack) return;
    const std::string message = fmt::format(
        "the run {} is dated {}, in the future, so it counts as the latest; move its file away",
        short_hash(ahead->key.run_id), format_minute(ahead->key.order_time));
    if (time > current - slack) throw input_error("{}, or name the runs by their ids", message);
    sink_->warn(message);
    return;
  }
}

std::string History::advice() const {
  if (store_is_empty_) {
    return fmt::format(
        "there are no runs in {} yet; `benched run` makes one{}", location_.title(),
        location_.scheme == "git" ? ", and `benched store pull` gets the remote's" : "");
  }
  return filter_.is_empty() ? "`benched history` lists the runs"
                            : "`benched history` without the filters lists the runs";
}

}  // namespace benched
