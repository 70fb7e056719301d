#include "benched/query/selector.h"

#include <algorithm>

#include "base_choice.h"
#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/model/comparability.h"
#include "benched/model/experiment_labels.h"
#include "benched/os/git.h"
#include "matches.h"
#include "merge_base.h"
#include "run_order.h"

namespace benched {
namespace {

/// The runs that `latest` and `previous` count through.
Candidates current_runs(History& history, const std::function<bool(const StoreEntry&)>& is_wanted) {
  return [&history, is_wanted, next = history.entries().begin()]() mutable -> const StoreEntry* {
    while (next != history.entries().end()) {
      const StoreEntry& entry = *next++;
      if (is_current(entry) && is_wanted(entry) && history.accepts(entry)) return &entry;
    }
    return nullptr;
  };
}

Candidates current_runs(History& history) {
  return current_runs(history,
                      [&history](const StoreEntry& entry) { return is_counted(history, entry); });
}

bool is_of_other_sources(const RunHeader& earlier, const Run& head) {
  return !have_same_sources(earlier, head.header) &&
         !std::ranges::all_of(head.measurements,
                              [&](const Measurement& one) { return earlier.left_out(one); });
}

/// A commit that was only reworded is as good as head's own.
bool is_dropped(const RunHeader& earlier, const RunHeader& head,
                const std::vector<fs::path>& checkouts) {
  return !have_same_sources(earlier, head) && is_of_dropped_commit(earlier, head, checkouts);
}

/// The newest of those runs that measured other sources, on head's own line of commits.
BaseChoice choose_gate_base(History& history,
                            const std::function<bool(const StoreEntry&)>& is_earlier,
                            const Run& head, const std::vector<fs::path>& checkouts) {
  const StoreEntry* same = nullptr;
  const StoreEntry* dropped = nullptr;
  const auto is_fit = [&](const StoreEntry& entry) {
    if (!is_earlier(entry)) return false;
    const RunHeader& earlier = history.header(entry);
    if (same == nullptr && have_same_sources(earlier, head.header)) same = &entry;
    if (!is_of_other_sources(earlier, head)) return false;
    if (!is_of_dropped_commit(earlier, head.header, checkouts)) return true;
    if (dropped == nullptr) dropped = &entry;
    return false;
  };
  BaseChoice choice = choose_base(history, current_runs(history, is_fit), head);
  if (choice.entry == nullptr) return choice;
  if (dropped != nullptr && dropped < choice.entry) {
    choice.reason = fmt::format("the newer {} is of a commit that head does not descend from",
                                short_hash(dropped->key.run_id));
  } else if (same != nullptr && same < choice.entry) {
    choice.reason =
        fmt::format("the newer {} measured the same sources as head", short_hash(same->key.run_id));
  }
  return choice;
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

SelectedRun Selector::pick_base(const std::string& text, const Run& head) {
  return find(text, &head);
}

std::string Selector::no_match(const std::string& text, const Run* head) {
  const char* kind =
      history_->filter().statuses.empty() ? "successful run" : "run with that status";
  const auto was_dropped = [&](const StoreEntry& entry) {
    return text == "previous" && head != nullptr && may_be_base(*history_, entry) &&
           is_dropped(history_->header(entry), head->header, checkouts_);
  };
  if (const StoreEntry* dropped = current_runs(*history_, was_dropped)()) {
    return fmt::format(
        "the earlier runs are of commits that head does not descend from, as after a force push; "
        "`benched compare {}` compares with the newest",
        short_hash(dropped->key.run_id));
  }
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
  if (const std::string id = retracted_id(*history_, text); !id.empty()) {
    return fmt::format("run {0} was retracted: {1}\n`benched retract {0} --undo` brings it back",
                       short_hash(id), history_->retracted().at(id).reason);
  }
  const std::string hint = did_you_mean(text, {"latest", "previous"});
  return fmt::format("no run matches '{}'{}", text,
                     hint.empty() ? "; " + history_->advice() : hint);
}

SelectedRun Selector::find_latest() {
  const StoreEntry* latest = current_runs(*history_)();
  if (latest == nullptr) return {};
  for (const StoreEntry* entry = history_->entries().data(); entry != latest; ++entry) {
    if (!is_current(*entry) || !history_->filter().accepts(history_->header(*entry))) continue;
    if (entry->key.status != RunStatus::success) return {latest, entry};
    if (!is_counted(*history_, *entry)) continue;
    sink_->warn(
        fmt::format("'latest' skips the newer run {}, which has none of the selected benchmarks",
                    short_hash(entry->key.run_id)));
  }
  return {latest};
}

SelectedRun Selector::find_previous(const Run* head) {
  const Candidates next = current_runs(*history_);
  const StoreEntry* latest = next();
  if (head == nullptr) return {next()};
  const RunHeader& own = head->header;
  const auto is_earlier = [&](const StoreEntry& entry) {
    if (entry.key.run_id == own.run_id || !may_be_base(*history_, entry)) return false;
    if (!own.opened_file.empty()) return true;
    if (!own.variant().empty() && history_->header(entry).variant() != own.variant()) return false;
    // Pipelines overlap, so a batch need not be the newest run when its gate is judged.
    const bool goes_by_time = !own.shards.empty() || !is_counted(*history_, entry);
    return goes_by_time ? entry.key.order_time < own.order_time() : &entry != latest;
  };
  const bool is_gate = purpose_ == Purpose::gate && experiment_run_of(own).empty();
  const auto is_on_line = [&](const StoreEntry& entry) {
    return is_earlier(entry) && !(is_gate && is_dropped(history_->header(entry), own, checkouts_));
  };
  BaseChoice choice;
  if (is_gate) choice = choose_gate_base(*history_, is_earlier, *head, checkouts_);
  if (choice.entry == nullptr)
    choice = choose_base(*history_, current_runs(*history_, is_on_line), *head);
  note_choice(*sink_, "previous", choice.entry, choice.reason);
  return {choice.entry};
}

void Selector::pass_over_retries(Entries& runs, const Run& head) {
  const Identity& own = head.header.code();
  const auto is_retry = [&](const StoreEntry* run) {
    const RunHeader& header = history_->header(*run);
    return header.code().revision == own.revision && header.code().branch == own.branch &&
           have_same_sources(header, head.header);
  };
  if (purpose_ == Purpose::gate && !std::ranges::all_of(runs, is_retry))
    std::erase_if(runs, is_retry);
}

SelectedRun Selector::find_by_merge_base(const std::string& text, const Run* head) {
  const MergeBase base(text.substr(merge_base_prefix.size()), checkouts_, head);
  std::multimap<std::size_t, const StoreEntry*> by_distance;
  for (const StoreEntry* entry : nameable_runs(*history_, text)) {
    if (head != nullptr
            ? !may_be_base(*history_, *entry) || entry->key.run_id == head->header.run_id
            : !is_counted(*history_, *entry))
      continue;
    const RunHeader& header = history_->header(*entry);
    const auto distance = base.distance_to(header);
    if (distance &&
        (head == nullptr || are_comparable(header, head->header, history_->filter().compared)) &&
        history_->accepts(*entry))
      by_distance.emplace(*distance, entry);
  }
  if (by_distance.empty()) return {};
  Entries nearest_first;
  for (const auto& [distance, entry] : by_distance) nearest_first.push_back(entry);
  prefer_clean_and_whole(*history_, nearest_first);
  if (head != nullptr) pass_over_retries(nearest_first, *head);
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
    if (text == "latest") return find_latest();
    if (text == "previous") return find_previous(head);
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

/// Puts the runs that a name may mean in order, and picks one.
void Selector::pick_from(Match& match, const Entries& readable, const Run* head) {
  Entries& runs = match.entries;
  if (head != nullptr && match.kind != "run id")
    std::erase_if(runs,
                  [&](const StoreEntry* run) { return run->key.run_id == head->header.run_id; });
  if (match.kind == "branch")
    order_by_ancestry(*history_, runs, split_assignment(match.spelling).second, checkouts_);
  if (match.kind == "branch" && head != nullptr) pass_over_retries(runs, *head);
  if (!contains(Strings{"run id", "label", "batch"}, match.kind))
    prefer_clean_and_whole(*history_, runs);
  choose_run(*history_, head, match);
  SelectedRun& pick = match.pick;
  if (match.kind == "label" && pick.entry != nullptr && pick.newer_failure == nullptr)
    pick.newer_failure = newer_failed_experiment(*history_, readable, *pick.entry);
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
  for (Match& match : matches) pick_from(match, readable, head);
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

std::string retracted_id(const History& history, const std::string& text) {
  const std::string prefix = text.starts_with("id=") ? text.substr(3) : text;
  const auto found = history.retracted().lower_bound(prefix);
  const bool fits = prefix.size() >= shortest_prefix && found != history.retracted().end() &&
                    found->first.starts_with(prefix);
  return fits ? found->first : "";
}

Entries runs_before(History& history, const Run& head, const std::vector<fs::path>& checkouts) {
  const auto may_be = [&](const StoreEntry& entry) { return may_be_base(history, entry); };
  const BaseChoice last = choose_base(history, current_runs(history, may_be), head);
  if (!last.is_comparable) return {};
  const BaseChoice other = choose_gate_base(history, may_be, head, checkouts);
  return other.is_comparable && other.entry != last.entry ? Entries{last.entry, other.entry}
                                                          : Entries{last.entry};
}

const StoreEntry* run_at_branch_point(History& history, const Run& head, const fs::path& checkout) {
  const std::string& branch = head.header.code().branch;
  const auto repository = branch.empty() ? std::nullopt : os::Repository::discover(checkout);
  const std::string main = repository ? repository->default_branch() : "";
  if (main.empty() || main == branch) return nullptr;
  SilentSink silent;
  try {
    return Selector(history, {checkout}, Purpose::gate, silent)
        .pick_base(fmt::format("{}{}", merge_base_prefix, main), head)
        .entry;
  } catch (const Error& error) {
    log_debug("no run is at the branch point: {}", error.what());
    return nullptr;
  }
}

}  // namespace benched
