#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/query/history.h"

/// Resolves `latest`, `previous`, a commit, a branch, a label or an id to one stored run.
namespace benched {

struct Match;

inline constexpr std::string_view merge_base_prefix = "merge-base:";

/// The run that a selector picked. The pointers last as long as the History.
struct SelectedRun {
  const StoreEntry* entry = nullptr;
  /// The newest run that the selector would have picked instead, had it been a success.
  const StoreEntry* newer_failure = nullptr;
  /// What the text was taken for, such as "branch" or "label". Empty for a position.
  std::string kind;

  [[nodiscard]] bool names_commit() const {
    return kind == "revision" || kind == "tag" || kind == "git revision";
  }
};

/// For a gate, a base is never an earlier try of the job that made head. Only showing
/// finds a retracted run.
enum class Purpose { showing, reading, gate };

/// Turns text into a run. Every method throws when the text has two meanings, and when a run that
/// it might mean cannot be read.
class Selector {
 public:
  /// Tags and other git revisions are looked up in `checkouts`.
  Selector(History& history, std::vector<fs::path> checkouts, Purpose purpose, Sink& sink)
      : history_(&history), checkouts_(std::move(checkouts)), purpose_(purpose), sink_(&sink) {}

  /// Throws when nothing matches.
  SelectedRun pick(const std::string& text);

  /// The base for a comparison with `head`: of the runs that match, preferably one that is
  /// comparable with it and covers its benchmarks. It may have failed in part. Its entry is null
  /// when there is none.
  SelectedRun pick_base(const std::string& text, const Run& head);

  /// Why a selector matched nothing, as the base for `head` where that is not null.
  std::string no_match(const std::string& text, const Run* head);

 private:
  SelectedRun find(const std::string& text, const Run* head);
  SelectedRun find_latest();
  SelectedRun find_previous(const Run* head);
  SelectedRun find_by_name(const std::string& text, const Run* head);
  void pick_from(Match& match, const Entries& readable, const Run* head);
  SelectedRun find_by_merge_base(const std::string& text, const Run* head);
  void pass_over_retries(Entries& runs, const Run& head);

  History* history_;
  std::vector<fs::path> checkouts_;
  Purpose purpose_;
  Sink* sink_;
};

/// Whether the text is nearly `latest` or `previous`, and too long to be so by chance.
bool is_mistyped_keyword(const std::string& text);

/// The retracted run whose id starts so. Empty where there is none.
std::string retracted_id(const History& history, const std::string& text);

/// What `previous` will be once `head` is stored, and then what it will be to a gate, if that is
/// another. None where no run is comparable.
Entries runs_before(History& history, const Run& head, const std::vector<fs::path>& checkouts);

/// What `merge-base:` of the default branch will be, for a head on another branch. May be null.
const StoreEntry* run_at_branch_point(History& history, const Run& head, const fs::path& checkout);

}  // namespace benched
