#include <unistd.h>

#include "support/project.h"

namespace benched::test {
namespace {

Json subject(Project& project, const std::string& before = "true",
             const std::string& arguments = "") {
  project.script({"a"});
  project.variables["BENCH"] = project.path("build/bench");
  return project
      .shell(before + " && benched run --quick --no-build --format json \"$BENCH\" " + arguments)
      .json()["subject"];
}

}  // namespace

TEST_CASE("no repository and no commits are fine") {
  Project project;
  CHECK(subject(project)["revision"].is_null());
  const Json unborn = subject(project, "git init -q");
  CHECK(unborn["revision"].is_null());
  CHECK(unborn["branch"] == "main");
  CHECK(unborn["name"] == "my projéct");
  project.benched("compare previous latest");
}

TEST_CASE("a run records its commit and no credentials") {
  Project project;
  project.variables["GIT_COMMITTER_DATE"] = "2026-01-05T12:00:00+02:00";
  project.commit("First");
  project.shell(
      "git tag v1.0 && git remote add origin https://me:hunter2@host.invalid/team/parser.git");
  const std::string hash = project.commit("Make it <fast>\n\nAnd a body.");
  const Json found = subject(project);
  CHECK(found["revision"] == hash);
  CHECK(found["branch"] == "main");
  CHECK(found["dirty"] == false);
  CHECK(found["name"] == "parser");
  CHECK(found["version"] == "v1.0-1-g" + hash.substr(0, 7));
  CHECK(found["commit_date"] == "2026-01-05T10:00:00.000000Z");
  CHECK(found["commit_subject"] == "Make it <fast>");
  CHECK(found["repository"] == "https://host.invalid/team/parser.git");
  project.shell("grep -r hunter2 .benched", 1);
}

TEST_CASE("edits make a tree dirty and benched's own files do not") {
  Project project;
  project.write("code.cpp", "1");
  project.write("benched.toml", "results_dir = 'history'");
  project.commit("First");
  subject(project);
  project.commit("Track the results");
  CHECK(subject(project, "rm history/* && touch notes.log")["dirty"] == false);
  CHECK(subject(project, "mkdir out && touch out/CMakeCache.txt out/made.cpp")["dirty"] == false);
  CHECK(subject(project, "touch new.cpp")["dirty"] == true);
  CHECK(subject(project, "rm new.cpp && echo 2 > code.cpp")["dirty"] == true);

  Project plain;
  plain.commit("First");
  subject(plain);
  CHECK(plain.shell("git status --porcelain").out.empty());
}

TEST_CASE("worktrees and shallow and sparse and foreign checkouts are read") {
  Project project;
  project.write("docs/page.txt", "text");
  project.commit("First");
  project.shell("git tag v1");
  const std::string hash = project.commit("Second");
  const Json worktree =
      subject(project, "git worktree add -q -b topic ../elsewhere && cd ../elsewhere");
  CHECK(worktree["branch"] == "topic");
  CHECK(worktree["name"] == "my projéct");
  CHECK(worktree["revision"] == hash);

  const Json shallow = subject(
      project, R"(git clone -q --depth 1 --sparse "file://$PWD" ../shallow && cd ../shallow)");
  CHECK(shallow["revision"] == hash);
  CHECK(shallow["dirty"] == false);
  // Only root can give a checkout away.
  if (geteuid() == 0) CHECK(subject(project, "chown -R 12345 .")["revision"] == hash);
}

TEST_CASE("a detached head takes its branch from the CI") {
  Project project;
  project.commit("First");
  CHECK(subject(project, "export GITHUB_HEAD_REF=other")["branch"] == "main");
  CHECK(subject(project, "git checkout -q --detach")["branch"].is_null());
  const auto branch = [&](const std::string& variables) {
    return subject(project, "export " + variables)["branch"];
  };
  CHECK(branch("GITHUB_HEAD_REF=fix GITHUB_REF=refs/pull/1/merge") == "fix");
  CHECK(branch("GITHUB_HEAD_REF= GITHUB_REF=refs/heads/a/b") == "a/b");
  CHECK(branch("GITHUB_REF=refs/tags/v1 GITHUB_REF_NAME=v1").is_null());
  CHECK(branch("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=mr CI_COMMIT_REF_NAME=x") == "mr");
  CHECK(branch("CI_COMMIT_BRANCH=trunk") == "trunk");
  CHECK(branch("CI_COMMIT_TAG=v1 CI_COMMIT_REF_NAME=v1").is_null());
}

TEST_CASE("flags beat variables which beat the config") {
  Project project;
  project.commit("First");
  project.write("benched.toml",
                "machine = 'file'\n[subject]\nversion = 'file'\nlabels = { a = 'file', b = 2 }");
  CHECK(subject(project)["version"] == "file");
  project.variables["BENCHED_SUBJECT_VERSION"] = "variable";
  CHECK(subject(project)["version"] == "variable");
  const Json run = project.json(
      "run --quick --subject-version flag --subject-revision abc123 --suite-revision def456 "
      "--subject-label a=x=y --label 'c=[1,2]' --machine lab");
  CHECK(run["subject"]["version"] == "flag");
  CHECK(run["subject"]["revision"] == "abc123");
  CHECK(run["subject"]["commit_subject"].is_null());
  CHECK(run["subject"]["labels"] == Json{{"a", "x=y"}, {"b", "2"}});
  CHECK(run["suite"]["revision"] == "def456");
  CHECK(run["suite"]["labels"] == Json{{"c", "[1,2]"}});
  CHECK(run["machine"]["id"] == "lab");
  CHECK(run["machine"]["fingerprint"] == project.json("show previous")["machine"]["fingerprint"]);
}

TEST_CASE("the subject may be another checkout") {
  Project suite;
  Project library;
  library.write("CMakeLists.txt", "PROJECT (zip VERSION \"3.1\")");
  const std::string library_hash = library.commit("Library");
  library.shell("git tag fast");
  suite.write("benched.toml", fmt::format("[subject]\npath = '{}'", library.path().string()));
  const std::string suite_hash = suite.commit("Suite");
  suite.record({"a"});
  const Json run = suite.json("show fast");
  CHECK(run["subject"]["name"] == "zip");
  CHECK(run["subject"]["version"] == "3.1");
  CHECK(run["subject"]["revision"] == library_hash);
  CHECK(run["suite"]["revision"] == suite_hash);
}

TEST_CASE("a distribution gives the version of an installed package") {
  Project project;
  project.write("prefix/one.pc", "Name: one\nDescription: x\nVersion: 4.5.6\n");
  project.write("prefix/lib/cmake/Two/TwoConfig.cmake", "add_library(Two::Two INTERFACE IMPORTED)");
  project.write("prefix/lib/cmake/Two/TwoConfigVersion.cmake", "set(PACKAGE_VERSION 7.8)");
  project.variables["PKG_CONFIG_PATH"] = project.variables["CMAKE_PREFIX_PATH"] =
      project.path("prefix");
  project.write("benched.toml", "subject.distribution = 'one'");
  CHECK(subject(project)["version"] == "4.5.6");
  project.write("benched.toml", "subject.distribution = 'Two'");
  CHECK(subject(project)["version"] == "7.8");
  project.write("benched.toml", "subject.distribution = 'three'");
  CHECK_THAT(project.benched("run", 2).err, has("'three'"));
}

}  // namespace benched::test
