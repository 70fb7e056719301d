#include "support/project.h"

namespace benched::test {

TEST_CASE("a mistake in the config names its place and the remedy") {
  Project project;
  const auto error = [&](const std::string& text) {
    project.write("benched.toml", text);
    return project.benched("compare", 2).err;
  };
  CHECK_THAT(error("\nresult_dir = 'x'"),
             has("benched.toml:2") && has("did you mean 'results_dir'"));
  CHECK_THAT(error("[gate]\nfail-if = ['5%']"), has("gate.fail-if") && has("'fail_if'"));
  CHECK_THAT(error("[[gate.rules]]\nbenchmrk = 'x'\nfail_if = []"),
             has("did you mean 'benchmark'"));
  CHECK_THAT(error("[[gate.rules]]\nbenchmark = 'x'"), has("gate.rules.fail_if is missing"));
  CHECK_THAT(error("[gate]\nfail_if = ['fast']"), has("gate.fail_if") && has("not a threshold"));
  CHECK_THAT(error("[executables]\nmatch = 'x'"), has("[[executables]]"));
  CHECK_THAT(error("[subject]\nversion = 1.10"), has("subject.version must be text in quotes"));
  CHECK_THAT(error("[measures.x]\nbetter = 'hihger'"), has("did you mean 'higher'"));
  CHECK_THAT(error("results_dir = "), has("benched.toml:1") && has("not valid TOML"));
  CHECK_THAT(project.benched("history --config absent.toml", 2).err, has("absent.toml"));
}

TEST_CASE("a mistake on the command line suggests the right word") {
  Project project;
  CHECK_THAT(project.benched("run --quik", 2).err, has("did you mean '--quick'"));
  CHECK_THAT(project.benched("compare a b --failif=5%", 2).err, has("did you mean '--fail-if'"));
  CHECK_THAT(project.benched("histroy", 2).err, has("did you mean 'history'"));
  CHECK_THAT(project.benched("history --status sucess", 2).err, has("did you mean 'success'"));
  CHECK_THAT(project.benched("run --rounds 0", 2).err, has("--rounds"));
  CHECK_THAT(project.benched("compare --fail-if ''", 2).err, has("--fail-if needs a value"));
  CHECK_THAT(project.benched("compare a b c", 2).err, has("unexpected argument 'c'"));
  CHECK_THAT(project.benched("", 2).err, has("compare"));
  CHECK_THAT(project.benched("--version").out, has("benched 0."));
  for (const std::string command : {"list", "run", "history", "show", "compare", "ab"}) {
    CHECK_THAT(project.benched(command + " --help").out,
               has("--results-dir") && has("  benched " + command));
  }
}

TEST_CASE("settings for executables reach only those that match") {
  Project project;
  project.script({"a echo", "slow hang"});
  project.script({"b echo", "c"}, "build/bench_io");
  project.script({"@start crash"}, "build/broken");
  project.write("data/input", "");
  // As Notepad saves it.
  project.write("benched.toml", "\xEF\xBB\xBF" + replace_all(R"([env]
ECHO = "all"
[[executables]]
match = "bench"
timeout = "2s"
[[executables]]
match = "*_io"
working_directory = "data"
args = ["--own"]
env = { ECHO = "mine" }
isolation = "executable"
exclude = ["c"]
[[executables]]
match = "broken"
exclude = true
)",
                                                             "\n", "\r\n"));
  const Json run = project.json("run --quick", 4);
  REQUIRE(run["measurements"].size() == 3);
  CHECK(find(run["measurements"], "::a")["label"] == "my projéct all");
  CHECK(find(run["measurements"], "::slow")["status"] == "timeout");
  CHECK(find(run["measurements"], "::b")["label"] == "data mine");
  CHECK(run["environment"]["executables"][1]["isolation"] == "executable");
  CHECK(run["problems"].empty());
  CHECK_THAT(project.read("build/bench_io.log"), has("--own"));
  CHECK_THAT(project.read("build/bench.log"), !has("--own"));
}

TEST_CASE("the results directory comes from a flag or a variable or either config file") {
  Project project;
  project.script({"a"});
  const auto stores_in = [&](const std::string& command, const std::string& folder) {
    project.shell("cd build && " + command);
    return os::expand_glob(project.path(folder) / "*.json").size() == 1;
  };
  project.write("pyproject.toml", "[tool.other]\nx = 1\n[tool.benched]\nresults_dir = 'py'");
  CHECK(stores_in("benched run --quick", "py"));
  project.write("benched.toml", "results_dir = 'file'");
  CHECK(stores_in("benched run --quick", "file"));
  project.write("ci/other.toml", "results_dir = 'named'\nbenchmark_paths = '../build'");
  CHECK(stores_in("benched --config ../ci/other.toml run --quick", "ci/named"));
  project.variables["BENCHED_RESULTS_DIR"] = "variable";
  CHECK(stores_in("benched run --quick", "build/variable"));
  CHECK(stores_in("benched run --quick --results-dir flag", "build/flag"));
}

TEST_CASE("the install target has the program and the schema") {
  Project project;
  project.variables["BUILD"] = BENCHED_BUILD_DIR;
  project.script({"a"});
  project.shell(R"(cmake --install "$BUILD" --prefix "$PWD/usr" && usr/bin/benched run --quick)");
  CHECK(os::exists(project.path("usr/share/benched/schema/run.schema.json")));
}

}  // namespace benched::test
