#include "benched/workflow/bisect.h"

#include "benched/checkout/revisions.h"
#include "benched/os/git_history.h"

namespace benched {

Bisection bisect(const Config& config, const AbRequest& request, Sink& sink) {
  check_settings(config, request);
  Revisions revisions(config);
  const std::string& good = request.sides.base;
  const std::string bad = request.sides.head.value_or("HEAD");
  const os::Commit first = revisions.commit(good);
  const os::Commit last = revisions.commit(bad);
  const auto fork = revisions.merge_base(first.hash, last.hash);
  if (!fork) {
    throw input_error("{} and {} have no history in common{}", good, bad,
                      os::shallow_advice(revisions.repository()));
  }
  if (*fork == last.hash)
    throw input_error("{} has no commit that {} lacks; name the older, good revision first", bad,
                      good);
  if (*fork != first.hash) {
    sink.note(fmt::format("{} is not an ancestor of {}, so the search starts at their merge base",
                          good, bad));
  }
  // Counts that the search does not go by would only slow each step.
  Config lean = config;
  lean.counts = false;
  return search_commits(lean, request, revisions.commit(*fork), last, sink);
}

}  // namespace benched
