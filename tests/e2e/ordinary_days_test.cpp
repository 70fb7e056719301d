// A gate that cries wolf gets switched off, so all of these must stay green.
#include "support/repository.h"

namespace benched::test {
namespace {

/// Gated at 5%, with three benchmarks measured on main, and a branch checked out.
class GatedProject : public Repository {
 public:
  GatedProject() {
    write("benched.toml", read("benched.toml") + "\n[gate]\nfail_if = ['median:5%']");
    write("b.steps", "b time 100\n");
    write("c.steps", "c time 100\n");
    commit_time(100);
    benched("run --quick --build");
    shell("git checkout -qb topic");
  }

  void check_green() {
    benched("run --quick");
    for (const char* gate :
         {"compare", "compare main latest", "compare merge-base:main latest", "ab main"})
      CHECK_THAT(benched(gate).out, has("Gate passed: "));
  }
};

}  // namespace

TEST_CASE("ordinary day: a commit of documentation only") {
  GatedProject project;
  project.write("README.md", "Words");
  project.write("docs/picture.svg", "<svg/>");
  project.commit("Explain");
  project.check_green();
  project.write("README.md", "More words");
  project.commit("Explain more, after the run");
  project.benched("compare");
}

TEST_CASE("ordinary day: a pull request adds a benchmark") {
  GatedProject project;
  project.write("d.steps", "d time 900\n");
  project.commit("Add d");
  project.check_green();
}

TEST_CASE("ordinary day: a pull request removes a benchmark that has a rule") {
  GatedProject project;
  project.write("benched.toml", project.read("benched.toml") +
                                    "\n[[gate.rules]]\nbenchmark = 'c'\nfail_if = ['1%']");
  project.shell("git rm -q c.steps");
  project.commit("Remove c");
  project.check_green();
}

TEST_CASE("ordinary day: the first run of a project, in a shallow clone") {
  Repository project;
  project.commit_time(100);
  project.shell(
      "git clone -q --depth 1 \"file://$PWD\" ../clone && cd ../clone && benched run --quick "
      "--build");
  for (const std::string base : {"previous", "main", "merge-base:main", "HEAD~1"})
    project.shell("cd ../clone && benched compare --fail-if 5% --if-no-baseline pass " + base);
  project.shell("cd ../clone && benched changes --fail-if 5% --if-no-baseline pass");
  project.shell("cd ../clone && benched run --quick && benched compare --fail-if 5%");
}

TEST_CASE("ordinary day: a filtered run") {
  GatedProject project;
  project.write("benched.toml", project.read("benched.toml") +
                                    "\n[[gate.rules]]\nbenchmark = 'c'\nfail_if = ['1%']");
  project.commit_time(101);
  project.benched("run --quick -k b/");
  CHECK(verdicts(project.json("compare")) == "b unchanged");
  CHECK(verdicts(project.json("ab main -k b/")) == "b unchanged");
}

TEST_CASE("ordinary day: executables come as an artifact, into a fresh checkout") {
  GatedProject project;
  project.write("main.cpp", "");
  project.commit_time(101);
  project.shell("sh build.sh && touch -d '1 hour ago' build/* && tar cf ../artifact.tar build");
  const std::size_t builds = project.builds();
  project.variables["BENCHED_RESULTS_DIR"] = project.path(".benched/results");
  project.shell(
      "git clone -q . ../job && cd ../job && tar xf ../artifact.tar && benched run --quick "
      "--subject-name 'my projéct' && benched compare");
  CHECK(project.builds() == builds);
}

TEST_CASE("ordinary day: CI checks out a test merge commit") {
  GatedProject project;
  project.commit_time(101);
  project.shell("git checkout -q main");
  project.write("b.steps", "b time 150\n");
  project.commit("Main moves on");
  project.benched("run --quick");
  project.shell("git checkout -q --detach && git merge -q --no-ff -m Merge topic");
  project.variables["GITHUB_HEAD_REF"] = "topic";
  project.check_green();
  project.benched("compare main topic");
}

TEST_CASE("ordinary day: the commits after a large improvement") {
  Repository project;
  for (const int time : {1000, 1004, 997, 1002, 700, 702, 400}) {
    project.commit_time(time);
    project.record({fmt::format("a time {}", time)});
  }
  project.commit_time(401);
  project.record({"a time 401"}, "--no-recheck");
  const Json row = project.json("compare --fail-if 5%")["rows"][0];
  CHECK(row["evidence"] == "history");
  CHECK(row["verdict"] == "unchanged");
}

}  // namespace benched::test
