// The search halves one line of descent at a time, so that each comparison is of a commit with its
// own ancestor. If it ends at a merge, the merged branch is tested against its fork point, and
// searched in turn. Every step along a line has the same base, so errors do not add up.
#include "benched/pairing/bisection.h"

#include <algorithm>
#include <bit>
#include <set>

#include "benched/analysis/row_text.h"
#include "benched/base/hash.h"
#include "benched/checkout/revisions.h"
#include "benched/os/git_history.h"
#include "commit_tester.h"

namespace benched {
namespace {

using Answer = CommitTester::Answer;

/// The middle of the widest gap between two `tried` commits, from `good` to `bad`. A skipped commit
/// leaves a gap on either side. Returns 0 when all have been tried.
std::size_t next_to_try(const std::set<std::size_t>& tried, std::size_t good, std::size_t bad) {
  std::size_t widest = 1;
  std::size_t next = 0;
  for (auto at = tried.find(good); *at != bad; ++at) {
    const std::size_t gap = *std::next(at) - *at;
    if (gap > widest) std::tie(widest, next) = std::pair(gap, *at + gap / 2);
  }
  return next;
}

class Bisector {
 public:
  Bisector(const Config& config, const AbRequest& request, Bisection start, Sink& sink)
      : revisions_(config),
        sink_(&sink),
        tester_(config, request, sink),
        result_(std::move(start)) {}

  Bisection run() {
    sink_->note(fmt::format("confirming the regression between {} and {}",
                            short_hash(result_.good.hash), short_hash(result_.bad.hash)));
    result_.overall = tester_.reproduce(result_.good, result_.bad);
    if (result_.overall.verdict == Verdict::regressed) {
      sink_->note(
          fmt::format("it reproduces: {} is {}", result_.overall.id, effect_text(result_.overall)));
      search(result_.good, result_.bad, result_.overall);
    }
    result_.comparisons = tester_.comparisons();
    return result_;
  }

 private:
  /// From good to bad, by first parents as far as those descend from good.
  [[nodiscard]] std::vector<os::Commit> line_between(const os::Commit& good,
                                                     const os::Commit& bad) {
    const os::Ancestry ancestry = os::ancestry_of(revisions_.repository(), {bad.hash});
    std::map<std::string, std::string> towards_good{{good.hash, ""}};
    for (const std::string& hash : os::parents_first(ancestry, {bad.hash})) {
      for (const std::string& parent : ancestry.at(hash).parents) {
        if (towards_good.contains(parent)) towards_good.emplace(hash, parent);
      }
    }
    std::vector<os::Commit> line;
    for (std::string hash = bad.hash; !hash.empty(); hash = towards_good.at(hash))
      line.push_back(revisions_.commit(hash));
    std::ranges::reverse(line);
    return line;
  }

  void name_range(const os::Commit& good, const os::Commit& bad, std::optional<Row> effect,
                  std::string obstacle) {
    result_.commits.clear();
    for (const std::string& hash :
         os::commits_between(revisions_.repository(), good.hash, bad.hash))
      result_.commits.push_back(revisions_.commit(hash));
    result_.effect = std::move(effect);
    result_.before = good.hash;
    result_.obstacle = std::move(obstacle);
  }

  CommitTester::Finding try_commit(const os::Commit& base, const os::Commit& commit) {
    CommitTester::Finding finding = tester_.classify(base, commit);
    const std::string name = short_hash(commit.hash);
    if (finding.row) {
      sink_->note(fmt::format("{} is {}: {}", name, finding.answer == Answer::bad ? "bad" : "good",
                              effect_text(*finding.row)));
    } else {
      sink_->warn(fmt::format("skipping {}, which {}", name, finding.obstacle));
      result_.skipped.push_back(commit);
      result_.skip_reasons[commit.hash] = finding.obstacle;
    }
    return finding;
  }

  /// `whole` is the comparison of `last` against `first`.
  void search(const os::Commit& first, const os::Commit& last, const Row& whole) {
    const std::vector<os::Commit> line = line_between(first, last);
    const std::pair<std::size_t, std::size_t> ends{0, line.size() - 1};
    auto [good, bad] = ends;
    auto clear = ends;
    std::set<std::size_t> tried{good, bad};
    while (const std::size_t next = next_to_try(tried, good, bad)) {
      sink_->note(fmt::format("{} left, about {}; trying {}", count_of(bad - good, "commit"),
                              count_of(std::bit_width(bad - good - 1), "step"),
                              line[next].title()));
      tried.insert(next);
      const CommitTester::Finding finding = try_commit(first, line[next]);
      if (finding.answer == Answer::unknown) continue;
      (finding.answer == Answer::good ? good : bad) = next;
      if (finding.is_clear) (finding.answer == Answer::good ? clear.first : clear.second) = next;
    }
    std::optional<Row> effect = whole;
    if (std::pair(good, bad) != ends) {
      sink_->note(fmt::format("confirming {} against {}", short_hash(line[bad].hash),
                              bad == good + 1 ? "its parent" : short_hash(line[good].hash)));
      effect = tester_.confirm(line[good], line[bad]);
    }
    if (!effect) {
      if (clear == std::pair(good, bad)) clear = ends;
      name_range(line[clear.first], line[clear.second], std::nullopt,
                 "none of them is clearly slower than its parent");
      return;
    }
    name_range(line[good], line[bad], effect, "some of them cannot be built or measured");
    if (bad == good + 1 && result_.commits.size() > 1) search_merge(line[good], line[bad]);
  }

  /// On entry, the result names every commit that the merge brought in. It keeps them all if a
  /// merged branch cannot be judged.
  void search_merge(const os::Commit& parent, const os::Commit& merge) {
    bool is_certain = true;
    const os::Ancestry ancestry = os::ancestry_of(revisions_.repository(), {merge.hash});
    for (const std::string& other : ancestry.at(merge.hash).parents) {
      const auto fork = os::merge_base(revisions_.repository(), parent.hash, other);
      if (fork == other) continue;
      sink_->note(fmt::format("{} is a merge; trying the branch that ends in {}",
                              short_hash(merge.hash), short_hash(other)));
      const os::Commit tip = revisions_.commit(other);
      const auto finding =
          fork ? try_commit(revisions_.commit(*fork), tip) : CommitTester::Finding{};
      if (fork && finding.row && finding.answer == Answer::bad) {
        search(revisions_.commit(*fork), tip, *finding.row);
        return;
      }
      is_certain &= finding.answer == Answer::good;
    }
    if (is_certain) result_.commits = {merge};
  }

  Revisions revisions_;
  Sink* sink_;
  CommitTester tester_;
  Bisection result_;
};

}  // namespace

Bisection search_commits(const Config& config, const AbRequest& request, const os::Commit& good,
                         const os::Commit& bad, Sink& sink) {
  return Bisector(config, request, {good, bad}, sink).run();
}

}  // namespace benched
