#include "support/repository.h"

namespace benched::test {
namespace {

/// A quick run of `a` for each time, and of a steady `b`, each on a commit of its own.
class Measured : public Project {
 public:
  void add(const std::vector<int>& times, const std::string& arguments = "",
           const std::string& message = "Work") {
    for (const int time : times) {
      write("notes", std::to_string(hashes.size()));
      hashes.push_back(commit(message));
      runs.push_back(record({fmt::format("a time {}", time), "b time 50"}, arguments));
    }
  }

  Strings hashes;
  Strings runs;
};

/// "step regressed stands, ..."
std::string outline(const Json& changes) {
  Strings parts;
  for (const Json& one : changes) {
    parts.push_back(fmt::format("{} {} {}", one["kind"].get<std::string>(),
                                one["verdict"].get<std::string>(),
                                one["status"].get<std::string>()));
  }
  return join(parts, ", ");
}

}  // namespace

TEST_CASE("a regression fails the gate for as long as enough of it stands", "[slow]") {
  Measured project;
  project.add({100, 100, 100, 100, 200});
  CHECK_THAT(project.benched("changes --fail-if 5%", 2).err, has("nothing was judged"));
  project.benched("changes --fail-if 5% --if-no-baseline pass");
  project.add({200});
  CHECK(outline(project.json("changes --fail-if 5%")) == "step regressed provisional");
  project.add({200});
  const Json change = project.json("changes")[0];
  CHECK(change["id"] == "bench::a" + scripted());
  CHECK(change["metric"] == "median");
  CHECK(change["run_id"] == project.runs[4]);
  CHECK(change["revision"] == project.hashes[4]);
  CHECK(change["from_revision"] == project.hashes[3]);
  CHECK(change["ratio"].get<double>() == near(2));
  const std::string range = project.hashes[3].substr(0, 8) + ".." + project.hashes[4].substr(0, 8);
  for (const char* format : {"terminal", "markdown"}) {
    CHECK_THAT(
        project.benched(fmt::format("changes --fail-if 5% --format {}", format), 1).out,
        has(range) && has("+100") && has("Gate failed: 2 benchmarks judged against 5%, 1 failed"));
  }
  project.benched("changes --fail-if 150%");
  project.benched("changes --fail-if 90ns", 1);
  project.benched("changes --fail-if ops:10%", 1);
  project.benched("changes --fail-if 5% --benchmark b");

  project.add({120, 120, 120});
  CHECK(outline(project.json("changes --fail-if 15%", 1)) ==
        "step regressed partly_recovered, step improved stands");
  project.benched("changes --fail-if 25%");
  project.add({100, 100, 100});
  CHECK(project.json("changes --fail-if 0%")[0]["recovered"] == true);
}

TEST_CASE("the gate on changes never passes by accident") {
  Measured project;
  project.add({100, 100, 100, 100, 100, 100});
  CHECK_THAT(project.benched("changes --fail-if 5%").out, has("Gate passed: 2 benchmarks judged"));
  CHECK_THAT(project.benched("changes --fail-if misses:5%", 2).err,
             has("no benchmark has the metric"));
  project.benched("changes --fail-if 5% --benchmark typo", 2);
  project.benched("changes --fail-if 5% --branch typo", 2);
  project.record({"a crash"}, "", 4);
  CHECK_THAT(project.benched("changes --fail-if 5%", 4).err, has("the newest run"));
  project.add({100});
  project.benched("changes --fail-if 5%");
  os::write_file(project.document(project.runs[2]), "{");
  CHECK_THAT(project.benched("changes --fail-if 5%", 2).err, has(project.runs[2].substr(0, 8)));
}

TEST_CASE("commits are in the order of their ancestry, and each is one point") {
  Project project;
  Strings hashes;
  for (int i = 0; i < 8; ++i) {
    project.variables["GIT_COMMITTER_DATE"] = fmt::format("2025-01-{} 12:00", 20 - i);
    project.write("notes", std::to_string(i));
    hashes.push_back(project.commit("Work"));
  }
  for (const int i : {7, 2, 5, 0, 3, 6, 1, 4})
    project.record({i < 5 ? "a time 100" : "a time 130"}, "--subject-revision " + hashes[i]);
  for (int repeat = 0; repeat < 4; ++repeat)
    project.record({"a time 500"}, "--subject-revision " + hashes[1]);
  const Json changes = project.json("changes");
  REQUIRE(changes.size() == 1);
  CHECK(changes[0]["revision"] == hashes[5]);

  project.shell("rm -rf .git");
  CHECK(outline(project.json("changes")) == "step improved stands");
}

TEST_CASE("other branches and uncommitted changes stay out of the line of history", "[slow]") {
  Measured project;
  project.add({100, 100, 100, 100, 100, 100});
  project.shell("git checkout -qb topic");
  project.add({200, 200, 200});
  project.benched("changes --fail-if 5%", 1);
  project.shell("git checkout -q main");
  project.write("notes", "edited");
  for (int i = 0; i < 3; ++i) project.record({"a time 300"});
  CHECK_THAT(project.benched("changes --fail-if 5%").err,
             has("3 runs of uncommitted changes") && has("3 runs on other branches"));
  project.benched("changes --fail-if 5% --branch main --branch topic", 1);

  // Merged late, the branch is neither a second regression nor a recovery.
  project.add({150, 150, 150, 150});
  project.shell("git merge -q -s ours topic -m Merge");
  project.add({150});
  CHECK(outline(project.json("changes")) == "step regressed stands");
}

TEST_CASE("a new runner is reported as such, and a regression can recover on it") {
  Measured project;
  project.add({100, 100, 100, 150, 150, 150}, "--machine old");
  project.add({300, 300, 300}, "--machine new");
  const Json changes = project.json("changes --fail-if 5%", 1);
  CHECK(outline(changes) == "environment regressed stands, step regressed stands");
  CHECK(changes[0]["revision"].is_null());
  CHECK(changes[0]["gate_failed"] == false);
  CHECK_THAT(project.benched("changes").out, has("New environment: new") && has("In place of old"));
  project.add({200, 200, 200}, "--machine new");
  project.benched("changes --fail-if 5%");
}

TEST_CASE("a change near a switch of machines is still its commit's", "[slow]") {
  Measured project;
  project.add({100, 100, 100, 100, 150, 150}, "--machine old");
  project.add({150, 150, 150, 150, 150, 150}, "--machine new");
  const Json changes = project.json("changes --fail-if 5%", 1);
  CHECK(outline(changes) == "step regressed stands");
  CHECK(changes[0]["revision"] == project.hashes[4]);
  project.add({150, 100, 100, 100, 100, 100}, "--machine newest");
  CHECK_THAT(outline(project.json("changes --fail-if 5%")),
             has("step regressed recovered") && !has("environment"));
}

TEST_CASE("a regression recovers on a machine that ran beside the old one for a while", "[slow]") {
  Measured project;
  project.add({100, 100, 100, 150, 150, 150}, "--machine old");
  for (int i = 0; i < 3; ++i) {
    project.add({150}, "--machine old");
    project.record({"a time 300"}, "--machine new");
  }
  project.add({200, 200, 200}, "--machine new");
  project.benched("changes --fail-if 5%");
}

TEST_CASE("a gate does not rest on a series that ended long ago") {
  Measured project;
  project.add({100, 100, 100, 100, 100, 100}, "--machine old");
  for (int i = 1; i <= 6; ++i) {
    project.add({300}, fmt::format("--machine runner{}", i));
    CHECK_THAT(project.benched("changes --fail-if 5%", i < 6 ? 0 : 2).err,
               has("could not be judged"));
  }
}

TEST_CASE(
    "a shallow clone keeps commits of one second in order, and a full run hides no quick history") {
  Measured project;
  project.variables["GIT_COMMITTER_DATE"] = "2025-01-05 12:00";
  project.add({100, 100, 100, 150, 150, 150});
  project.benched("run --rounds 1");
  CHECK_THAT(
      project
          .shell("git clone -q --depth 1 \"file://$PWD\" ../clone && cp -r .benched ../clone && "
                 "cd ../clone && benched changes --fail-if 5%",
                 1)
          .err,
      has("shallow"));
}

TEST_CASE("an acceptance does not cover a second step that follows at once") {
  Measured project;
  project.add({100, 100, 100, 100, 100, 150});
  project.benched("accept latest --reason First");
  project.add({150, 180, 180, 180, 180, 180});
  const Json rest = project.json("changes --fail-if 5%", 1)[0];
  CHECK(rest["ratio"].get<double>() == near(1.2));
  CHECK(rest["run_id"] == project.runs[7]);
  CHECK_THAT(project.benched("accept latest --reason Late").err,
             has("start at " + project.runs[7].substr(0, 8)));
  project.benched("accept --reason Second " + project.runs[7]);
  project.benched("changes --fail-if 5%");
}

TEST_CASE("a regression ends with its benchmark only after several whole runs") {
  Measured project;
  project.add({100, 100, 100, 150, 150, 150});
  project.add({150, 150, 150}, "--benchmark b");
  project.benched("changes --fail-if 5%", 1);
  project.record({"b time 50"});
  CHECK(outline(project.json("changes --fail-if 5%")) == "step regressed removed");
}

TEST_CASE("an accepted change stops failing, in a synced and compacted store too", "[slow]") {
  Measured project;
  project.add({100, 100, 100, 150, 150, 150});
  const std::string accept = "accept " + project.runs[3];
  CHECK_THAT(project.benched(accept, 2).err, has("--reason"));
  CHECK_THAT(project.benched(accept + " --benchmark typo --reason x", 2).err,
             has("matches nothing"));
  project.benched(accept + " --benchmark b --reason 'Not this one'");
  project.benched("accept " + project.runs[4] + " --reason 'Nor this commit'");
  project.benched("changes --fail-if 5%", 1);

  const Json record = project.json(accept + " --benchmark a --reason 'Checks <b>UTF-8</b> | now'");
  CHECK(schema_errors(record).empty());
  CHECK(project.json("show latest")["run_id"] == project.runs.back());
  CHECK_THAT(project.benched("show " + record["run_id"].get<std::string>()).out, has("Checks <b>"));
  project.shell(
      "benched store sync .benched/results copy && benched compact --keep 0 --results-dir copy");
  CHECK(project.json("changes --fail-if 5% --results-dir copy")[0]["reason"] ==
        "Checks <b>UTF-8</b> | now");
  CHECK_THAT(project.benched("report").out, has("Checks <b>UTF-8</b>") && !has("Unfixed"));
  CHECK_THAT(project.benched("report --format markdown").out, has("Checks &#60;b&#62;UTF-8"));
  const std::string report = project.benched("report --format json").out;
  CHECK(schema_errors(Json::parse(report), "report").empty());
  project.write("../report.json", report);
  CHECK(project.benched("report --input ../report.json --format json").out == report);

  project.add({200, 200, 200});
  project.benched("changes --fail-if 5%", 1);
  CHECK_THAT(project.benched("report").out, has("Unfixed regressions"));
}

TEST_CASE("the trailer that lets a slowdown through ab accepts it here too") {
  Measured project;
  project.add({100, 100, 100});
  project.write("notes", "unmeasured");
  project.commit("Validate input\n\n* Check it\n\nBenched-Accept: a\n\n* Squashed with it");
  project.add({150, 150, 150});
  CHECK(project.json("changes --fail-if 5%")[0]["reason"] == "Validate input");
}

TEST_CASE("drift is reported, and fails again when it goes on after being accepted", "[slow]") {
  Measured project;
  for (int time = 1000; time < 1200; time += 10) project.add({time});
  const Json changes = project.json("changes --fail-if 5%", 1);
  CHECK(outline(changes) == "drift regressed stands");
  CHECK_THAT(project.benched("changes").out, has("Slow drift"));
  project.benched("accept --reason 'More rules' " + changes[0]["run_id"].get<std::string>());
  project.benched("changes --fail-if 5%");
  for (int time = 1200; time < 1300; time += 10) project.add({time});
  project.benched("changes --fail-if 5%", 1);
}

TEST_CASE("ratios to a pinned revision are one series across machines", "[slow]") {
  Repository project;
  project.write("build.sh",
                project.read("build.sh") +
                    R"( && awk -v f="$FLAGS" '{ $3 *= f; print }' a.steps > build/bench.script)");
  const std::string pinned = project.commit("Depend on the runner");
  Strings hashes;
  for (int i = 0; i < 7; ++i) {
    hashes.push_back(project.commit_time(i < 4 ? 100 : 110));
    project.variables["FLAGS"] = std::to_string(1 + i % 3);
    project.benched(fmt::format("ab {} --machine runner{}", pinned, i));
  }
  project.benched("ab HEAD~1");
  CHECK(project.json("changes").empty());
  const Json changes = project.json("changes --relative --fail-if 5%", 1);
  REQUIRE(changes.size() == 1);
  CHECK(changes[0]["revision"] == hashes[4]);
  CHECK(changes[0]["before"].get<double>() == near(1));
  CHECK(changes[0]["after"].get<double>() == near(1.1));
  const Json report = project.json("report --relative");
  CHECK(schema_errors(report, "report").empty());
  CHECK(report["contexts"].size() == 1);
  CHECK(report["runs"].size() == 7);
  CHECK(project.json("report --pinned HEAD~1")["runs"].size() == 1);
  CHECK_THAT(project.benched("changes --pinned HEAD", 2).err, has("no stored pair"));
  project.benched("accept --reason Intended " + hashes[4]);
  project.shell("git checkout -qb topic");
  for (int i = 0; i < 3; ++i) {
    project.commit_time(200);
    project.benched("ab " + pinned + " HEAD");
  }
  project.benched("changes --relative --fail-if 5%", 1);
  project.benched("changes --relative --fail-if 5% --branch main");
  project.shell("git checkout -q main");
  project.benched("changes --relative --fail-if 5%");
}

}  // namespace benched::test
