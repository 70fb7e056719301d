#include "benched/query/selector.h"

#include <algorithm>
#include <set>

#include "base_choice.h"
#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/model/comparability.h"
#include "meanings.h"
#include "merge_base.h"

namespace benched {
namespace {

/// One meaning of a selector, with its runs newest first.
struct Match {
  std::string kind;
  std::string spelling;
  Entries entries;
  SelectedRun pick;
  std::string reason;
};

/// Successful runs count, unless the user asked for others by their status.
bool counts(const History& history, const StoreEntry& entry) {
  const auto& wanted = history.filter().statuses;
  return wanted.empty() ? entry.key.status == RunStatus::success
                        : contains(wanted, entry.key.status);
}

/// The runs that `latest` and `previous` count through.
Candidates current_runs(History& history) {
  return [&history, next = history.entries().begin()]() mutable -> const StoreEntry* {
    while (next != history.entries().end()) {
      const StoreEntry& entry = *next++;
      if (is_current(entry) && counts(history, entry) && history.accepts(entry)) return &entry;
    }
    return nullptr;
  };
}

Candidates each_of(const Entries& entries) {
  return [entries, next = std::size_t{0}]() mutable {
    return next < entries.size() ? entries[next++] : nullptr;
  };
}

std::vector<Match> match_run_id(History& history, const std::string& text) {
  const bool is_explicit = text.starts_with("id=");
  const std::string prefix = is_explicit ? text.substr(3) : text;
  if (prefix.size() < (is_explicit ? 1 : shortest_prefix)) return {};
  std::vector<Match> matches;
  for (const StoreEntry& entry : history.entries()) {
    const auto fits = [&](const std::string& id) { return id.starts_with(prefix); };
    if ((fits(entry.key.run_id) || std::ranges::any_of(entry.attempt_ids, fits)) &&
        history.accepts(entry)) {
      matches.push_back({"run id", "id=" + entry.key.run_id, {&entry}});
    }
  }
  return matches;
}

/// The sides of a pair go by their ids, and the head side of a batch by that batch's too.
Entries nameable_runs(History& history, const std::string& text) {
  const bool names_batch = text.starts_with("batch=");
  Entries runs;
  for (const StoreEntry& entry : history.entries()) {
    if (entry.key.kind == RunKind::ordinary || (names_batch && !entry.shards.empty()))
      runs.push_back(&entry);
  }
  history.prefetch(runs, Store::Part::header);
  return runs;
}

/// A revision's prefix, or a value of several labels, gives a match for each thing that it fits.
void match_meaning(History& history, const Meaning& meaning, const Entries& readable,
                   std::vector<Match>& matches) {
  std::map<std::string, Entries> by_thing;
  for (const StoreEntry* entry : readable) {
    const std::string thing = meaning.match(history.header(*entry));
    if (thing.empty()) continue;
    // A failure stays in view whatever --status says, and even without the selected benchmarks, or
    // a gate could pass over it.
    const bool in_view = counts(history, *entry)
                             ? history.accepts(*entry)
                             : entry->key.status != RunStatus::success &&
                                   history.filter().accepts(history.header(*entry));
    if (in_view) by_thing[thing].push_back(entry);
  }
  for (auto& [thing, entries] : by_thing) {
    std::string spelling = meaning.spelling;
    if (meaning.kind == "revision") spelling = "revision=" + thing;
    if (meaning.kind == "label") spelling = "label." + thing;
    matches.push_back({meaning.kind, spelling, std::move(entries)});
  }
}

void choose(History& history, const Run* head, Match& match) {
  Entries candidates = match.entries;
  if (head != nullptr && match.kind != "run id") {
    std::erase_if(candidates, [&](const StoreEntry* entry) {
      return entry->key.run_id == head->header.run_id;
    });
  }
  if (candidates.empty()) return;
  // Where none succeeded the newest stands, so that the caller can say how it failed.
  match.pick.entry = candidates.front();
  std::erase_if(candidates, [&](const StoreEntry* entry) { return !counts(history, *entry); });
  if (candidates.empty()) return;
  if (match.pick.entry != candidates.front()) match.pick.newer_failure = match.pick.entry;
  match.pick.entry = candidates.front();
  if (head == nullptr || candidates.size() == 1) return;
  const BaseChoice choice = choose_base(history, each_of(candidates), *head);
  match.pick.entry = choice.entry;
  match.reason = choice.reason;
}

void require_one_run(const std::string& text, const std::vector<Match>& matches) {
  std::set<const StoreEntry*> picked;
  Strings lines;
  for (const Match& match : matches) {
    const RunKey& key = match.pick.entry->key;
    picked.insert(match.pick.entry);
    lines.push_back(fmt::format("as a {} it is run {} of {}: write {}", match.kind,
                                short_hash(key.run_id), format_minute(key.order_time),
                                match.spelling));
  }
  if (picked.size() > 1) throw input_error("'{}' is ambiguous:\n{}", text, join(lines, "\n"));
}

void note_choice(Sink& sink, const std::string& text, const StoreEntry* entry,
                 const std::string& reason) {
  if (reason.empty()) return;
  sink.note(fmt::format("'{}' is run {}, because {}", text, short_hash(entry->key.run_id), reason));
}

}  // namespace

SelectedRun Selector::pick(const std::string& text) {
  const SelectedRun found = find(text, nullptr);
  if (found.entry == nullptr) throw input_error("{}", no_match(text, nullptr));
  return found;
}

const StoreEntry* Selector::pick_base(const std::string& text, const Run& head) {
  return find(text, &head).entry;
}

std::string Selector::no_match(const std::string& text, const Run* head) {
  const char* kind =
      history_->filter().statuses.empty() ? "successful run" : "run with that status";
  if (text == "latest" || text == "previous") {
    const bool has_backfill = std::ranges::any_of(history_->entries(), [](const StoreEntry& entry) {
      return entry.key.origin == Origin::backfilled;
    });
    return fmt::format("there is no {} {}{}; {}", text, kind,
                       has_backfill ? ", and backfilled ones go by their commits" : "",
                       history_->advice());
  }
  if (text.starts_with(merge_base_prefix)) {
    return fmt::format(
        "'{}': neither the merge base nor a commit before it has a {}{}; `benched run --revisions` "
        "measures one",
        text, kind, head != nullptr ? " that is comparable with head" : "");
  }
  if (head != nullptr && find(text, nullptr).entry != nullptr) {
    return fmt::format("'{}' matches only head, and a run is not compared against itself", text);
  }
  const std::string hint = did_you_mean(text, {"latest", "previous"});
  return fmt::format("no run matches '{}'{}", text,
                     hint.empty() ? "; " + history_->advice() : hint);
}

SelectedRun Selector::find_by_position(const std::string& text, const Run* head) {
  const Candidates next = current_runs(*history_);
  const StoreEntry* latest = next();
  if (latest == nullptr) return {};
  if (text == "latest") {
    for (const StoreEntry* entry = history_->entries().data(); entry != latest; ++entry) {
      if (!is_current(*entry) || !history_->filter().accepts(history_->header(*entry))) continue;
      if (entry->key.status != RunStatus::success) return {latest, entry};
      if (!counts(*history_, *entry)) continue;
      sink_->warn(
          fmt::format("'latest' passes over the newer run {}, which has none of the "
                      "selected benchmarks",
                      short_hash(entry->key.run_id)));
    }
    return {latest};
  }
  if (head == nullptr) return {next()};
  // Pipelines overlap, so a batch need not be the newest run when its gate is judged.
  const bool is_batch = !head->header.shards.empty();
  const auto is_candidate = [&](const StoreEntry* entry) {
    return entry == nullptr ||
           (is_batch ? entry->key.order_time < head->header.order_time()
                     : entry != latest && entry->key.run_id != head->header.run_id);
  };
  const auto earlier = [&, again = current_runs(*history_)] {
    const StoreEntry* entry = again();
    while (!is_candidate(entry)) entry = again();
    return entry;
  };
  const BaseChoice choice = choose_base(*history_, earlier, *head);
  note_choice(*sink_, text, choice.entry, choice.reason);
  return {choice.entry};
}

SelectedRun Selector::find_by_merge_base(const std::string& text, const Run* head) {
  const MergeBase base(text.substr(merge_base_prefix.size()), checkouts_, head);
  std::multimap<std::size_t, const StoreEntry*> by_distance;
  for (const StoreEntry* entry : nameable_runs(*history_, text)) {
    if (!counts(*history_, *entry) || (head != nullptr && entry->key.run_id == head->header.run_id))
      continue;
    const RunHeader& header = history_->header(*entry);
    const auto distance = base.distance_to(header);
    if (distance && (head == nullptr || are_comparable(header, head->header)) &&
        history_->accepts(*entry))
      by_distance.emplace(*distance, entry);
  }
  if (by_distance.empty()) return {};
  Entries nearest_first;
  for (const auto& [distance, entry] : by_distance) nearest_first.push_back(entry);
  const StoreEntry* chosen = head != nullptr
                                 ? choose_base(*history_, each_of(nearest_first), *head).entry
                                 : nearest_first.front();
  const std::size_t back = base.distance_to(history_->header(*chosen)).value_or(0);
  sink_->note(fmt::format(
      "'{}' is run {}, {} the merge base {}", text, short_hash(chosen->key.run_id),
      back == 0 ? "of" : count_of(back, "commit") + " before", short_hash(base.hash())));
  return {chosen};
}

SelectedRun Selector::find(const std::string& text, const Run* head) {
  if (text.empty()) throw input_error("a selector is empty; is a variable unset?");
  const SelectedRun found = [&] {
    if (text == "latest" || text == "previous") return find_by_position(text, head);
    return text.starts_with(merge_base_prefix) ? find_by_merge_base(text, head)
                                               : find_by_name(text, head);
  }();
  if (found.entry == nullptr) {
    log_debug("the selector '{}' matches none of {}", text,
              count_of(history_->entries().size(), "run"));
  } else {
    log_debug("the selector '{}' is run {} of {}", text, found.entry->key.run_id,
              format_minute(found.entry->key.order_time));
  }
  return found;
}

SelectedRun Selector::find_by_name(const std::string& text, const Run* head) {
  Entries readable;
  std::vector<std::pair<const StoreEntry*, std::string>> unreadable;
  std::vector<Match> matches = match_run_id(*history_, text);
  // Eight digits of a run id will not also be something else by chance.
  const bool is_run_id = matches.size() == 1 && text.size() >= 8;
  for (const StoreEntry* entry : is_run_id ? Entries() : nameable_runs(*history_, text)) {
    try {
      const auto& pair = history_->header(*entry).pair;
      if (!pair || pair->side == PairSide::head) readable.push_back(entry);
    } catch (const Error& error) {
      rethrow_unless_damage(error);
      unreadable.emplace_back(entry, error.what());
    }
  }
  if (!readable.empty()) {
    for (const Meaning& meaning : meanings_of(text, checkouts_)) {
      if (!meaning.is_fallback || matches.empty()) {
        match_meaning(*history_, meaning, readable, matches);
      }
    }
  }
  for (Match& match : matches) choose(*history_, head, match);
  std::erase_if(matches, [](const Match& match) { return match.pick.entry == nullptr; });
  for (const Match& match : matches) {
    log_debug("as a {}, '{}' fits {}", match.kind, text, count_of(match.entries.size(), "run"));
  }
  require_one_run(text, matches);

  const SelectedRun found = matches.empty() ? SelectedRun{} : matches.front().pick;
  for (const auto& [entry, cause] : unreadable) {
    if (found.entry == nullptr || entry < found.entry) {
      throw input_error(
          "{}\n'{}' might mean that run; restore the file, move it away, or select a "
          "run by its id",
          cause, text);
    }
    sink_->warn(cause);
  }
  if (!matches.empty()) note_choice(*sink_, text, found.entry, matches.front().reason);
  return found;
}

bool is_mistyped_keyword(const std::string& text) {
  const Strings keywords{"latest", "previous"};
  return text.size() >= 6 && !contains(keywords, text) && !did_you_mean(text, keywords).empty();
}

const StoreEntry* previous_comparable(History& history, const Run& head) {
  const BaseChoice choice = choose_base(history, current_runs(history), head);
  return choice.is_comparable ? choice.entry : nullptr;
}

}  // namespace benched
