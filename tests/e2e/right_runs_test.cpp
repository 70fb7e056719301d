// A gate must compare the runs that were meant.
#include "support/repository.h"

namespace benched::test {
namespace {

class SteppingRepository : public Repository {
 public:
  /// Commits a new time for `a`, and returns the id of its run.
  std::string step(int nanoseconds, const std::string& flags = "") {
    commit_time(nanoseconds);
    return record({fmt::format("a time {}", nanoseconds)}, flags);
  }
};

}  // namespace

TEST_CASE("a commit selects its clean run with all the benchmarks") {
  SteppingRepository project;
  const std::string whole = project.record({"a time 100", "b time 100"});
  project.record({"a time 100", "b time 100"}, "-k b/");
  project.write("a.steps", "edited");
  project.record({"a time 50", "b time 50"});
  CHECK(project.json("show HEAD")["run_id"] == whole);
  CHECK(project.json("show main")["run_id"] == whole);
}

TEST_CASE("a gate refuses a commit that has only runs of uncommitted changes") {
  SteppingRepository project;
  project.write("a.steps", "edited");
  project.record({"a time 900"});
  project.step(300);
  CHECK_THAT(project.benched("compare HEAD~1 HEAD --fail-if 5% --if-no-baseline pass", 2).err,
             has("only runs of uncommitted changes"));
  project.benched("compare HEAD~1 HEAD");
}

TEST_CASE("a branch selects by ancestry", "[slow]") {
  SteppingRepository project;
  project.step(150);
  const std::string tip = project.step(100);
  SECTION("and not a retried old commit") {
    project.variables["GITHUB_REF"] = "refs/heads/main";
    project.shell("git checkout -q HEAD~1");
    project.record({"a time 150"});
    project.shell("git checkout -q main");
  }
  SECTION("and not a commit that a force push dropped") {
    project.step(150);
    project.shell("git reset -q --hard HEAD~1");
    if (GENERATE(true, false))
      project.shell("git reflog expire --expire=now --all && git gc -q --prune=now");
  }
  project.shell("git checkout -qb topic");
  project.step(140);
  CHECK(project.json("compare main latest --fail-if 10%", 1)["base"] == tip);
}

TEST_CASE("a newer base that failed in part gives its good measurements") {
  SteppingRepository project;
  project.record({"a time 200", "b time 100"});
  project.commit_time(100);
  const std::string broken = project.record({"a time 100", "b error"}, "", 4);
  project.shell("git checkout -qb topic");
  project.commit_time(190);
  project.record({"a time 190", "b time 100"});
  for (const std::string base : {"main", "previous", "merge-base:main", "HEAD~1"}) {
    const Json result = project.json("compare " + base + " latest --fail-if 10%", 1);
    CHECK(result["base"] == broken);
    CHECK(verdicts(result) == "a regressed!, b inconclusive");
  }
}

TEST_CASE("under a gate, latest must have measured the checked-out sources") {
  SteppingRepository project;
  project.step(100);
  project.write("a.steps", "edited");
  project.write("new.cpp", "");
  project.write("new.data", "");
  const std::string id = project.record({"a time 100"});
  project.benched("compare --fail-if 5% --output result.json");
  project.benched("compare --fail-if 5%");
  project.shell("rm result.json");
  project.commit("Commit after the run");
  project.benched("compare --fail-if 5%");
  project.write("new.cpp", "int slower;");
  CHECK_THAT(project.benched("compare --fail-if 5%", 2).err,
             has("benched run") && has(id.substr(0, 8)));
  project.commit("Never measured");
  CHECK_THAT(project.benched("compare --fail-if 5%", 2).err, has("not the checked-out"));
  project.benched("compare");
  project.benched("compare previous " + id + " --fail-if 5%");
}

TEST_CASE("retrying a red job does not turn it green") {
  SteppingRepository project;
  const std::string good = project.step(100);
  project.step(300);
  project.record({"a time 300"});
  for (const std::string base : {"previous", "main", "merge-base:main"})
    CHECK(project.json("compare " + base + " latest --fail-if 5%", 1)["base"] == good);
  project.commit("An empty commit");
  project.record({"a time 300"});
  CHECK(project.json("compare --fail-if 5%", 1)["base"] == good);
  CHECK(verdicts(project.json("compare")) == "a unchanged");
}

TEST_CASE("a suite that is measured one executable at a time is judged whole") {
  SteppingRepository project;
  const auto measure = [&](int nanoseconds) {
    project.commit_time(nanoseconds);
    project.script({fmt::format("a time {}", nanoseconds)}, "build/one");
    project.script({"b time 100"}, "build/two");
    project.shell(
        "benched run --quick --no-build build/one && benched run --quick --no-build build/two");
  };
  measure(100);
  measure(300);
  CHECK(verdicts(project.json("compare --fail-if 5%", 1)) == "one::a regressed!, two::b unchanged");
  project.benched("compare --fail-if 5% --group two");
}

TEST_CASE("ab has nothing to compare on a clean main, unless a side is named twice") {
  Repository project;
  project.write("log.txt", "");
  for (const std::string sides : {"main", "main HEAD", "HEAD"})
    CHECK_THAT(project.benched("ab " + sides + " --fail-if 5%", 2).err, has("nothing to compare"));
  CHECK(project.builds() == 0);
  project.benched("ab main main --fail-if 5%");
  project.benched("ab main");
}

TEST_CASE("significant learns the noise from base's ancestry alone", "[slow]") {
  SteppingRepository project;
  for (const int time : {1000, 1004, 997, 1002, 999, 1003}) project.step(time);
  project.shell("git checkout -qb topic");
  for (const int time : {1300, 1100, 1300}) {
    project.step(time, "--no-recheck");
    const Json row =
        project.json("compare merge-base:main latest --fail-if 5% --significant", 1)["rows"][0];
    CHECK(row["evidence"] == "history");
    CHECK(row["interval"][0] > time / 1000.0 - 0.05);
  }
}

TEST_CASE("a shallow clone that hides the baseline is not a first run") {
  SteppingRepository project;
  project.variables["BENCHED_RESULTS_DIR"] = project.path("../store");
  project.step(100);
  for (int i = 0; i < 3; ++i) project.commit_time(100);
  project.shell("git checkout -qb topic");
  project.step(200);
  project.shell("git clone -q --depth 2 --no-single-branch \"file://$PWD\" ../clone");
  const std::string gate = "cd ../clone && benched compare --fail-if 5% --if-no-baseline pass ";
  CHECK_THAT(project.shell(gate + "HEAD~4 latest", 2).err, has("shallow") && has("--fetch"));
  CHECK_THAT(project.shell(gate + "merge-base:main latest", 2).err,
             has("shallow") && has("--fetch"));
  project.shell(gate + "merge-base:main latest --fetch", 1);
}

}  // namespace benched::test
