#include "support/checks.h"

namespace benched::test {
namespace {

/// 120 benchmarks, of which one family of 6 gets slower by 20% to 70%.
void record_changed_family(Project& project) {
  for (const bool is_head : {false, true}) {
    Strings lines;
    for (int i = 0; i < 114; ++i)
      lines.push_back(fmt::format("BM_steady/{} time {}", i, is_head ? 101 : 100));
    for (int i = 0; i < 6; ++i)
      lines.push_back(fmt::format("BM_parse/{} time {}", 8 << i, is_head ? 120 + 10 * i : 100));
    project.record(lines, "--isolation executable --no-recheck");
  }
}

}  // namespace

TEST_CASE("one changed family among 120 benchmarks is one entry, and the rest one line") {
  Project project;
  record_changed_family(project);
  project.variables["COLUMNS"] = "100";
  const std::string text = project.benched("compare --fail-if 5%", 1).out;
  const Strings lines = split_lines(text);
  CHECK(lines.size() <= 15);
  CHECK(lines.front() == "Gate failed: 120 benchmarks judged against 5%, 6 failed");
  CHECK_THAT(text, has("BM_parse/8…256/") && has("+20.0% to +70.0%") &&
                       has("6 benchmarks, fails 5%") && !has("BM_steady") && !has("Metric"));
  CHECK_THAT(text, has("114 other rows: 114 unchanged; none is more than 1.0% slower"));
  CHECK_THAT(text, has("Geometric mean of median: +2.8% "));
  CHECK(lines.back().starts_with("Head "));

  CHECK(split_lines(project.benched("compare --all").out).size() > 120);
  CHECK(project.json("compare")["rows"].size() == 120);
  const std::string markdown = project.benched("compare --format markdown").out;
  CHECK_THAT(markdown.substr(0, markdown.find("<details>")),
             has("8…256") && !has("BM_steady") && !has("Metric"));
  CHECK_THAT(markdown, has("BM_steady/113") && has("BM_parse/16"));
}

TEST_CASE("a regression that passes says so, in its row and in the verdict") {
  Project project;
  project.record({"a time 100", "b time 100"});
  project.record({"a time 104", "b time 100"});
  CHECK_THAT(project.benched("compare --fail-if median:5%").out,
             has("Gate passed: 2 benchmarks judged against median:5%, 1 regressed by less;") &&
                 has("passes median:5%"));
}

TEST_CASE("the Markdown says which run was taken as the base, and why") {
  Project project;
  project.record({"a time 100", "b time 100"});
  project.record({"a time 100", "b time 100"}, "--benchmark a");
  project.record({"a time 100", "b time 100"});
  CHECK_THAT(project.benched("compare --format markdown").out,
             has("lacks some of head's benchmarks"));
}

}  // namespace benched::test
