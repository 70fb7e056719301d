#include "support/project.h"

namespace benched::test {

TEST_CASE("aliases join a renamed benchmark and parameter and executable") {
  Project project;
  project.script({"BM_old/n:8 time 100", "BM_older time 100"}, "build/first");
  project.script({"other"}, "build/other");
  project.benched("run --quick");
  fs::remove(project.path("build/first"));
  project.script({"BM_new/size:8 time 200", "BM_older time 100"}, "build/second");
  project.benched("run --quick");
  const std::string stored = project.shell("cat .benched/results/*").out;
  project.benched("compare --fail-if 5%", 3);

  project.write("benched.toml", R"([aliases.benchmarks]
"first::BM_old" = "first::BM_between"
"first::BM_between" = "second::BM_new"
"first::BM_older" = "second::BM_older"
[aliases.parameters]
n = "size"
)");
  CHECK(verdicts(project.json("compare --fail-if 5% --group second", 1)) ==
        "second::BM_new/size:8 regressed!, second::BM_older unchanged");
  project.benched("compare --fail-if 5%", 1);
  CHECK(project.json("history --parameter size=8").size() == 2);
  const std::string table = project.benched("export").out;
  CHECK(count(table, "second::BM_new/size:8") == 2);
  CHECK_THAT(table, !has("parameter.n"));
  CHECK(project.shell("cat .benched/results/*").out == stored);
}

TEST_CASE("an alias joins an imported name to a measured benchmark") {
  Project project;
  const std::string uuid = "7f1c2a9e-0000-4000-8000-123456789abc";
  project.write("old.json", Json{{uuid, {{"latency", {{"value", 5e8}}}}}}.dump());
  project.benched("import old.json --date 2020-01-01");
  project.benched("run --quick --command true --name job");
  project.write("benched.toml", "[aliases.benchmarks]\n'" + uuid + "' = 'command::job'\n");
  const Json rows = project.json("compare")["rows"];
  REQUIRE(rows.size() == 1);
  CHECK(rows[0]["base"] == 0.5);
  CHECK(rows[0]["head"].is_number());
}

TEST_CASE("an alias takes the family of a hyperfine scan") {
  Project project;
  project.write("scan.json", os::read_file(sample("hyperfine/scan.json")));
  project.write("benched.toml", "[aliases.benchmarks]\n'sleep 0.0{ms}' = 'command::nap'\n");
  CHECK(project.json("show scan.json")["measurements"][0]["id"] == "command::nap/ms:1");
}

TEST_CASE("ab pairs a benchmark across its renaming") {
  Project project;
  project.script({"BM_old time 100"}, "old/bench");
  project.script({"BM_new time 200"}, "new/bench");
  project.write("benched.toml", "[aliases.benchmarks]\n'bench::BM_old' = 'bench::BM_new'\n");
  CHECK(verdicts(project.json("ab old new --fail-if 5%", 1)) == "BM_new regressed!");
}

TEST_CASE("a cycle or a collapse of aliases is an error that loses no run") {
  Project project;
  project.record({"a", "b"});
  project.write("benched.toml",
                "[aliases.benchmarks]\n'bench::a' = 'bench::b'\n'bench::b' = 'bench::a'\n");
  CHECK_THAT(project.benched("show", 2).err,
             has("cycle") && has("bench::a -> bench::b -> bench::a"));
  project.write("benched.toml", "[aliases.parameters]\nx = 'y'\ny = 'x'\n");
  CHECK_THAT(project.benched("history", 2).err, has("cycle"));
  project.write("benched.toml", "[aliases.benchmarks]\n'bench::a' = 'bench::b'\n");
  for (const char* command : {"show", "export", "metrics", "run --quick"}) {
    CHECK_THAT(project.benched(command, 2).err, has("bench::a") && has("bench::b"));
  }
  CHECK(project.json("history").size() == 2);
}

}  // namespace benched::test
