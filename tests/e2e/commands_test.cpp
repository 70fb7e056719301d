#include "support/project.h"

namespace benched::test {
namespace {

/// Configures one command, `job`, that runs `script` in the shell.
void configure(Project& project, const std::string& script, const std::string& settings = "") {
  project.write("job.sh", script);
  project.write("benched.toml", "[[commands]]\nname = 'job'\ncommand = 'sh job.sh'\n" + settings);
}

Json samples(const Json& run, const std::string& measure, const std::string& part = "command::") {
  return find(run["measurements"], part)["measures"]
      .value(measure, Json::object())
      .value("samples", Json::array());
}

std::string count_rounds() { return "echo >> rounds; n=$(wc -l < rounds)\n"; }

}  // namespace

TEST_CASE("a command is measured with no help and its output is only logged") {
  Project project;
  const Result result = project.benched(
      R"(run --rounds 3 --name hi --command "sh -c 'echo out$((1+1)); echo err$((1+1)) >&2'" --format json)");
  const Json run = result.json();
  CHECK(schema_errors(run).empty());
  CHECK(run["measurements"][0]["id"] == "command::hi");
  for (const char* measure : {"time", "cpu_time", "peak_memory"})
    CHECK(samples(run, measure).size() == 3);
  CHECK(median(run, "hi", "peak_memory") > 100'000);
  CHECK(run["measurements"][0]["measures"].size() == 3);
  CHECK_THAT(result.out + result.err, !has("out2") && !has("err2"));
  CHECK_THAT(project.shell("cat ~/.cache/benched/*/logs/hi-*.log").out, has("out2") && has("err2"));
}

TEST_CASE("a matrix runs each combination with its folder and variables and steps") {
  Project project;
  project.write("work/job.sh", "echo \"run $1 $MODE\" >> trace\n");
  project.write("benched.toml", R"toml([[commands]]
name = "zip"
command = "sh job.sh {level}"
parameters = { level = [1, 9], mode = ["a b;$(touch bad)"] }
working_directory = "work"
env = { MODE = "{mode}" }
warmup = 1
setup = "echo setup {mode} '{mode}' \"{level}\" >> trace"
teardown = ["sh", "-c", "echo teardown >> trace"]
)toml");
  const std::string mode = "a b;$(touch bad)";
  CHECK(project.json("list")[1]["parameters"] == Json{{"level", 9}, {"mode", mode}});
  CHECK(project.read("work/trace").empty());
  const Json run = project.json("run --quick --parameter level=9");
  CHECK(run["measurements"].size() == 1);
  CHECK(samples(run, "time", "zip/level:9/").size() == 1);
  const std::string round = fmt::format("setup {0} {0} 9\nrun 9 {0}\nteardown\n", mode);
  CHECK(project.read("work/trace") == round + round);
}

TEST_CASE("what a setup starts lives through the round and no longer") {
  Project project;
  configure(project, "kill -0 $(cat pid)", "setup = 'sleep 600 & echo $! > pid'");
  project.benched("run --rounds 2");
  project.shell("kill -0 $(cat pid)", 1);
}

TEST_CASE("a command that fails is a failed benchmark beside the others") {
  Project project;
  project.script({"fine"});
  const auto failure = [&](const std::string& script, const std::string& settings) {
    configure(project, script, settings);
    const Json run = project.json("run --quick", 4);
    CHECK(find(run["measurements"], "fine")["status"] == "ok");
    const Json job = find(run["measurements"], "command::job");
    CHECK(job["measures"].empty());
    return fmt::format("{}: {}", job["status"].get<std::string>(),
                       job["message"].get<std::string>());
  };
  CHECK(failure("echo oops >&2; exit 3", "teardown = 'touch cleaned'") ==
        "error: exited with code 3\noops");
  CHECK(os::exists(project.path("cleaned")));
  CHECK_THAT(failure("kill -SEGV $$", ""), has("crashed: killed by SIGSEGV"));
  CHECK_THAT(failure("sleep 600", "timeout = '0.2s'"), has("timeout: "));
  CHECK(failure("touch ran", "setup = 'exit 7'") == "error: its setup failed: exited with code 7");
  CHECK(!os::exists(project.path("ran")));
  CHECK_THAT(failure("true", "teardown = 'false'"), has("its teardown failed"));
  CHECK_THAT(failure(R"(echo '{"speed": NaN}' > artemis_results.json)", ""),
             has("artemis_results.json") && has("speed"));
  CHECK_THAT(project.benched("run --command no-such-program", 4).out,
             has("cannot execute no-such-program"));
}

TEST_CASE("mistakes in commands are named") {
  Project project;
  CHECK_THAT(project.benched("run --command 'a | b'", 2).err, has("without a shell"));
  CHECK_THAT(project.benched("run --name a", 2).err, has("--command"));
  CHECK_THAT(project.benched("run --command true --command true", 2).err, has("own name"));
  CHECK_THAT(project.benched("run --command true -- -v", 2).err, has("forwarded"));
  CHECK_THAT(project.benched("list --command 'echo {levle}' --vary level=1,2").err, has("{level}"));
}

TEST_CASE("each round's results are read from any of the three places") {
  Project project;
  const auto [target, settings] =
      GENERATE(table<std::string, std::string>({{"\"$BENCHED_RESULTS\"", ""},
                                                {"out/mine.txt", "results = 'out/mine.txt'"},
                                                {"artemis_results.json", ""},
                                                {"out/artemis_results.csv", ""}}));
  const std::string content = target.ends_with("csv")
                                  ? R"(printf 'score\n%s\n%s.5\n' $n $n)"
                                  : R"(echo "[{\"score\": $n}, {\"score\": $n.5}]")";
  configure(project, count_rounds() + "mkdir -p out; " + content + " > " + target,
            "warmup = 1\n" + settings);
  CHECK(samples(project.json("run --rounds 2"), "score") == Json{2, 2.5, 3, 3.5});
}

TEST_CASE("a results file left from before is neither counted nor deleted") {
  Project project;
  const std::string file = GENERATE("artemis_results.json", "mine.json");
  const std::string settings = file == "mine.json" ? "results = 'mine.json'" : "";
  project.write(file, R"({"score": 99})");
  configure(project, "true", settings);
  CHECK(samples(project.json("run --rounds 2"), "score").empty());
  CHECK(project.read(file) == R"({"score": 99})");
  configure(project, count_rounds() + R"([ $n = 2 ] || echo '{"score": 1}' > )" + file, settings);
  CHECK(samples(project.json("run --rounds 4"), "score") == Json{1, 1, 1});
}

TEST_CASE("a results file that moves between rounds is warned of") {
  Project project;
  configure(project, count_rounds() + R"(mkdir $n; echo '{"score": 1}' > $n/artemis_results.json)");
  CHECK_THAT(project.benched("run --rounds 3").err, has("no results file in some rounds"));
}

TEST_CASE("a table that is appended to counts each row once") {
  Project project;
  project.write("artemis_results.csv", "score\n99\n");
  configure(project, count_rounds() + "echo $n >> artemis_results.csv");
  CHECK(samples(project.json("run --rounds 3"), "score") == Json{1, 2, 3});
}

TEST_CASE("JSON wins among competing results files with a warning") {
  Project project;
  configure(
      project,
      R"(mkdir -p deep; echo '{"score": 1}' > deep/artemis_results.json; printf 'score\n2\n' > artemis_results.csv)");
  const Result result = project.benched("run --quick --format json");
  CHECK(samples(result.json(), "score") == Json{1});
  CHECK_THAT(result.err, has("ignoring artemis_results.csv"));
}

TEST_CASE("reported measures never replace benched's own") {
  Project project;
  configure(project, R"(echo '{"time": 1000}' > $BENCHED_RESULTS)");
  Json run = project.json("run --quick");
  CHECK(samples(run, "time#2") == Json{1000});
  CHECK(median(run, "job") < 1000);
  configure(
      project,
      R"(echo '{"job": {"hits": {"value": 2}}, "part": {"latency": {"value": 5e8}}}' > $BENCHED_RESULTS)");
  run = project.json("run --rounds 2");
  CHECK(schema_errors(run).empty());
  CHECK(samples(run, "hits") == Json{2, 2});
  CHECK(samples(run, "time", "command::job/part") == Json{0.5, 0.5});
}

TEST_CASE("a measure is judged once the config gives its direction") {
  Project project;
  configure(project, R"(printf 'score\n1\n2\n%s\n' $TOP > $BENCHED_RESULTS)");
  project.shell("TOP=30 benched run --quick && TOP=3 benched run --quick");
  const std::string stored = project.shell("cat .benched/results/*").out;
  CHECK_THAT(project.benched("compare --metric score").out, has("unknown direction"));
  CHECK_THAT(project.benched("compare --fail-if score:5%", 2).err, has("better ="));
  CHECK(project.json("metrics")[2]["better"].is_null());
  project.write("benched.toml",
                "[measures.score]\nbetter = 'higher'\naggregate = 'max'\nunit = 'points'\n");
  CHECK(verdicts(project.json("compare --fail-if score:5%", 1)) == "command::job regressed!");
  CHECK(project.json("metrics")[2] == Json{{"name", "score"},
                                           {"better", "higher"},
                                           {"aggregate", "max"},
                                           {"unit", "points"},
                                           {"count", 2},
                                           {"samples", 6},
                                           {"benchmarks", 1},
                                           {"latest", 3},
                                           {"min", 3},
                                           {"max", 30}});
  CHECK_THAT(project.benched("metrics").out, has("higher") && has("points to 30"));
  CHECK(project.shell("cat .benched/results/*").out == stored);
}

TEST_CASE("a command that is gone fails a gate unless it was only left out") {
  Project project;
  configure(project, "true");
  const std::string base = project.record({"fine"});
  project.record({"fine"}, "build/bench");
  project.benched("compare " + base + " latest --fail-if 5%");
  project.write("benched.toml", "");
  project.record({"fine"});
  CHECK_THAT(project.benched("compare " + base + " latest --fail-if 5%", 3).err,
             has("command::job"));
}

TEST_CASE("ab pairs commands with each side's own code") {
  Project project;
  const auto reporting = [](int cost) {
    return fmt::format("#!/bin/sh\necho '{{\"cost\": {}}}' > \"$BENCHED_RESULTS\"\n", cost);
  };
  const std::string direction = "[measures.cost]\nbetter = 'lower'\n";
  const auto ratio = [&](const std::string& arguments) {
    return find(project.json("ab --fail-if cost:5% " + arguments, 1)["rows"],
                "command::job")["ratio"]
        .get<double>();
  };
  SECTION("revisions") {
    configure(project, reporting(10), direction);
    project.commit("base");
    project.write("job.sh", reporting(20));
    CHECK(ratio("main") == near(2));
  }
  SECTION("build folders and executables") {
    project.write("benched.toml",
                  "[[commands]]\nname = 'job'\ncommand = 'build/bin/tool'\n" + direction);
    project.write("old/bin/tool", reporting(10));
    project.write("new/bin/tool", reporting(30));
    project.shell("chmod +x */bin/tool");
    CHECK(ratio("old new") == near(3));
    CHECK(ratio("old/bin/tool new/bin/tool") == near(3));
    CHECK(ratio("old/bin/tool new/bin/tool --command 'any -x' --name job") == near(3));
    project.script({"fine"}, "old/bench");
    project.script({"fine"}, "new/bench");
    CHECK(project.json("ab old new --budget 0.1s")["rows"].size() == 2);
  }
}

}  // namespace benched::test
