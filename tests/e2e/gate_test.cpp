// A gate never passes by accident.
#include <csignal>

#include "support/project.h"

namespace benched::test {

TEST_CASE("a gate fails when nothing was compared") {
  Project project;
  project.record({"old"});
  project.record({"new"});
  project.benched("compare --fail-if 5%", 3);
  const Result result = project.benched("compare --fail-if 5% --allow-missing", 2);
  CHECK_THAT(result.err, has("nothing was compared"));
  CHECK_THAT(result.out, has("0 benchmarks judged"));
}

TEST_CASE("a gate refuses a run against itself") {
  Project project;
  project.commit("First");
  const std::string only = project.record({"a"});
  project.write("a.json", os::read_file(sample("google-benchmark/repetitions-1.7.1.json")));
  for (const std::string& sides :
       Strings{"latest latest", only + " latest", "main latest", "main main", "a.json ./a.json"}) {
    CHECK_THAT(project.benched("compare --fail-if 5% " + sides, 2).err, has("against itself"));
  }
}

TEST_CASE("a gate refuses a metric that no benchmark has") {
  Project project;
  project.record({"a"});
  project.record({"a"});
  CHECK_THAT(project.benched("compare --fail-if 5% --fail-if medain:5%", 2).err,
             has("did you mean 'median'"));
  project.write("benched.toml",
                "[gate]\nfail_if = ['5%']\n[[gate.rules]]\nbenchmark = 'a'\nfail_if = ['5%', "
                "'peak_memroy:5%']");
  CHECK_THAT(project.benched("compare", 2).err, has("did you mean 'peak_memory'"));
}

TEST_CASE("a gate does not judge an older run in place of one that failed") {
  Project project;
  project.commit("First");
  const std::string base = project.record({"a"});
  project.record({"a"});
  const std::string failed = project.record({"a", "b crash"}, "", 4);
  for (const char* head : {"latest", "main"}) {
    CHECK_THAT(project.benched(fmt::format("compare {} {} --fail-if 5%", base, head), 4).err,
               has(failed.substr(0, 8)));
  }
  project.benched("compare --fail-if 5% --status success", 4);
  project.benched("compare absent latest --fail-if 5% --if-no-baseline pass", 4);
  CHECK_THAT(project.benched("compare previous latest").err,
             has("warning") && has(failed.substr(0, 8)));
  CHECK_THAT(project.benched("compare previous " + failed, 4).err, has("crashed"));
  project.benched("compare " + failed + " " + base, 4);
}

TEST_CASE("a gate notices an executable that head lost") {
  Project project;
  project.script({"b"}, "build/other");
  const std::string base = project.record({"a"});
  for (const char* loss : {": > build/other.script", "rm build/other"}) {
    project.shell(loss);
    project.record({"a"}, "build/bench build --exclude slow");
    const std::string gate = "compare " + base + " latest --fail-if 5%";
    CHECK_THAT(project.benched(gate, 3).err, has("the executable other") && has("--allow-missing"));
    project.benched(gate + " --allow-missing");
  }
}

TEST_CASE("a gate notices a measure that head lost") {
  Project project;
  project.record({"a rate 5", "b rate 5"});
  project.record({"a rate 5", "b"});
  CHECK_THAT(project.benched("compare --fail-if items_per_second:5%", 3).err,
             has("items_per_second of bench::b"));
  project.benched("compare --fail-if items_per_second:5% --allow-missing");
  project.benched("compare --fail-if median:5%");

  project.record({"s/algo=std rate 5", "s/algo=a rate 5", "s/algo=b"});
  project.benched("compare latest --baseline algo=std --fail-if items_per_second:5%", 3);
}

TEST_CASE("a gate fails when one of its thresholds judged nothing") {
  Project project;
  project.record({"a"}, "--isolation executable");
  project.record({"a"});
  const std::string gate = "compare --fail-if peak_memory:5% --fail-if median:5%";
  CHECK_THAT(project.benched(gate, 2).err, has("nothing was compared for peak_memory"));
  project.benched(gate + " --allow-missing");
  project.write("benched.toml", "measures.time.unit = 'ms'");
  CHECK_THAT(project.benched("compare --fail-if 50ns", 2).err, has("measures.time.unit"));
}

TEST_CASE("a gate notices an executable that skips everything") {
  Project project;
  project.script({"b"}, "build/other");
  project.record({"a"});
  const std::string head = project.record({"a"});
  Json measurements = project.json("show")["measurements"];
  measurements[1]["status"] = "skipped";
  project.patch(head, {{"measurements", measurements}});
  CHECK_THAT(project.benched("compare --fail-if 5%", 3).err, has("the executable other"));
}

TEST_CASE("a first run passes only when that is allowed") {
  Project project;
  project.benched("compare --fail-if 5% --if-no-baseline pass", 2);
  const std::string first = project.record({"a"});
  CHECK_THAT(project.benched("compare --fail-if 5%", 2).err, has("--if-no-baseline pass"));
  for (const std::string base : {"previous", "main", "absent.json"}) {
    const Result result = project.benched(
        "compare " + base + " latest --fail-if 5% --if-no-baseline pass --format json");
    CHECK_THAT(result.err, has("warning: no baseline") && has("0 benchmarks judged"));
    CHECK(result.json()["base"].is_null());
    CHECK(result.json()["head"] == first);
  }
  project.benched("compare --fail-if medain:5% --if-no-baseline pass", 2);
  project.benched("compare previuos latest --fail-if 5% --if-no-baseline pass", 2);
}

TEST_CASE("a closed pipe does not change a gate's exit code") {
  Project project;
  project.record({"a time 100"});
  project.record({"a time 200"});
  project.shell("mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && exec benched compare --fail-if 5% >&4",
                1);
}

TEST_CASE("a filter does not make a gate judge an older run") {
  Project project;
  project.commit("First");
  project.script({"o"}, "build/other");
  const std::string base = project.record({"a"});
  project.record({"a"});
  const std::string gate = "compare --fail-if 5% --group other " + base;
  project.record({"a"}, "--group bench");
  project.benched(gate + " latest");
  project.shell("rm build/other");
  const std::string newest = project.record({"a"});
  for (const char* head : {" latest", " main"})
    CHECK_THAT(project.benched(gate + head, 3).err,
               has("missing from the run " + newest.substr(0, 8)));
}

TEST_CASE("a gate notices a newer run that was interrupted") {
  Project project;
  project.record({"a"});
  project.record({"a"});
  project.script({"a hang"});
  project.shell("rm build/bench.log");
  const pid_t process = project.start("run --quick");
  std::ignore = project.await_line("build/bench.log", "a ");
  kill(process, SIGINT);
  project.finish(process).exits(130);
  CHECK_THAT(project.benched("compare --fail-if 5%", 4).err, has("is interrupted"));
}

TEST_CASE("a run from the future does not stand in for the latest") {
  Project project;
  const std::string base = project.record({"a time 100"});
  project.write("future.json", R"({"time": 1})");
  project.benched("import future.json --date 2200-01-01");
  const std::string head = project.record({"a time 200"});
  for (const std::string gate : {"compare", "changes"})
    CHECK_THAT(project.benched(gate + " --fail-if 5%", 2).err,
               has("2200-01-01 00:00, in the future"));
  project.benched(fmt::format("compare {} {} --fail-if 5%", base, head), 1);
}

TEST_CASE("an unset variable does not swallow a threshold") {
  Project project;
  for (const std::string flag : {"--accept", "--output"})
    CHECK_THAT(project.benched("compare " + flag + " $UNSET --fail-if=5%", 2).err,
               has(flag + " needs a value"));
}

TEST_CASE("a threshold without a metric applies to each one shown") {
  Project project;
  project.record({"a rate 100"});
  project.record({"a rate 20"});
  project.benched("compare --metric median --metric items_per_second --fail-if 5%", 1);
}

TEST_CASE("a measure in another unit is not judged, whatever else may differ") {
  Project project;
  project.record({"a rate 5", "b rate 5"});
  const std::string head = project.record({"a rate 5", "b rate 500"});
  Json measurements = project.json("show")["measurements"];
  measurements[1]["measures"]["items_per_second"]["unit"] = "rows/s";
  project.patch(head, {{"measurements", measurements}});
  CHECK_THAT(project.benched("compare --fail-if items_per_second:5% --allow-mismatch", 3).err,
             has("in 'items/s'"));
}

}  // namespace benched::test
