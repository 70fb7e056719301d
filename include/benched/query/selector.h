#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/query/history.h"

/// Resolves `latest`, `previous`, a commit, a branch, a label or an id to one stored run.
namespace benched {

/// The run that a selector picked. The pointers last as long as the History.
struct SelectedRun {
  const StoreEntry* entry = nullptr;
  /// The newest run that the selector would have picked instead, had it been a success.
  const StoreEntry* newer_failure = nullptr;
};

/// Turns text into a run. Every method throws when the text has two meanings, and when a run that
/// it might mean cannot be read.
class Selector {
 public:
  /// Tags and other git revisions are looked up in `checkouts`.
  Selector(History& history, std::vector<fs::path> checkouts, Sink& sink)
      : history_(&history), checkouts_(std::move(checkouts)), sink_(&sink) {}

  /// Throws when nothing matches.
  SelectedRun pick(const std::string& text);

  /// The base for a comparison with `head`: of the runs that match, preferably one that is
  /// comparable with it and covers its benchmarks. Null when there is none.
  const StoreEntry* pick_base(const std::string& text, const Run& head);

  /// Why a selector matched nothing, as the base for `head` where that is not null.
  std::string no_match(const std::string& text, const Run* head);

 private:
  SelectedRun find(const std::string& text, const Run* head);
  SelectedRun find_by_position(const std::string& text, const Run* head);
  SelectedRun find_by_name(const std::string& text, const Run* head);
  SelectedRun find_by_merge_base(const std::string& text, const Run* head);

  History* history_;
  std::vector<fs::path> checkouts_;
  Sink* sink_;
};

/// Whether the text is nearly `latest` or `previous`, and too long to be so by chance.
bool is_mistyped_keyword(const std::string& text);

/// The newest successful ordinary run that is comparable with `head`, preferring one that covers
/// its benchmarks. Null when there is none.
const StoreEntry* previous_comparable(History& history, const Run& head);

}  // namespace benched
