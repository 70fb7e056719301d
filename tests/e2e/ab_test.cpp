#include <csignal>
#include <regex>
#include <set>

#include "benched/os/host.h"
#include "support/project.h"

namespace benched::test {
namespace {

Json stored(Project& project, const Json& id) {
  return project.json("show " + id.get<std::string>());
}

}  // namespace

TEST_CASE("ab judges rounds and compare repeats its verdicts from the store") {
  Project project;
  project.record({"ordinary"});
  const Json result = project.json(
      project.two_builds({"slower jitter 1000", "same jitter 1000", "faster jitter 1000", "gone"},
                         {"slower jitter 1100", "same jitter 1001", "faster jitter 800", "new"}) +
          "--fail-if median:2%",
      1);
  CHECK(verdicts(result) ==
        "slower regressed!, same unchanged, faster improved, new added, gone removed");
  const Json slower = result["rows"][0];
  CHECK(slower["ratio"].get<double>() == near(1.1, 0.01));
  CHECK(slower["interval"][0] > 1.05);
  CHECK(slower["interval"][1] < 1.15);
  CHECK(slower["pairs"] < 40);

  const std::string both = fmt::format("compare {} {} ", result["base"].get<std::string>(),
                                       result["head"].get<std::string>());
  Json again = project.json(both, 1);
  // Only measuring sees the executables.
  again["warnings"] = result["warnings"];
  CHECK(again == result);
  CHECK(project.json(both + "--benchmark slower", 1)["rows"][0] == slower);
  project.benched(both + "--fail-if 20%");

  const Json head = stored(project, result["head"]);
  CHECK(schema_errors(head).empty());
  CHECK(head["pair"]["partner"] == result["base"]);
  CHECK(head["environment"]["executables"][0]["sha256"] ==
        project.shell("sha256sum new/bench").out.substr(0, 64));
  CHECK_THAT(head["environment"]["executables"][0]["libraries"].dump(), has("libbenchmark"));
  CHECK(project.json("history").size() == 3);
  CHECK(project.json("show latest")["measurements"][0]["family"] == "ordinary");
}

TEST_CASE("ab needs no statistics for equal samples and gates any measure", "[slow]") {
  Project project;
  project.write("benched.toml", "measures.misses.better = 'lower'");
  const std::string ab =
      project.two_builds({"edge time 100", "counted count 10", "large allocate 10"},
                         {"edge time 102", "counted count 11", "large allocate 30"});
  const Json edge = find(project.json(ab + "--fail-if 2%")["rows"], "edge");
  CHECK(edge["verdict"] == "unchanged");
  CHECK(edge["evidence"] == "exact");
  CHECK(edge["pairs"] < 10);
  CHECK(verdicts(project.json(ab + "--fail-if misses:5%", 1)) ==
        "counted regressed!, edge inconclusive, large inconclusive");
  CHECK(verdicts(project.json(ab + "--fail-if peak_memory:5MiB -k large", 1)) ==
        "large regressed!");
  CHECK(verdicts(project.json(ab + "--fail-if ops:1% bench::edge" + scripted(), 1)) ==
        "edge regressed!");
  project.write("report.xml", "from the last job");
  project.benched(ab + "--fail-if nothing:1% --output report.xml", 2);
  CHECK(project.read("report.xml").empty());

  const std::string from_zero =
      project.two_builds({"a count 0", "b count 1"}, {"a count 9", "b count 1"});
  CHECK(verdicts(project.json(from_zero + "--fail-if misses:5%", 1)) ==
        "a regressed!, b unchanged");
  CHECK(verdicts(project.json(from_zero + "--fail-if misses:8", 1)) == "a regressed!, b unchanged");
}

TEST_CASE("ab says what it could not decide and refuses a cap that forbids an answer") {
  Project project;
  const std::string ab = project.two_builds({"a wild 1000"}, {"a wild 1001"});
  const Result result = project.benched(ab + "--budget 1ms --fail-if 1% --format json", 6);
  const Json row = result.json()["rows"][0];
  CHECK(row["verdict"] == "inconclusive");
  CHECK(row["pairs"] == 8);
  CHECK(row["detectable"] > 0.1);
  CHECK_THAT(result.err, has("identical"));
  CHECK_THAT(project.benched(ab + "--budget 1ms --fail-if 1% --fail-inconclusive", 1).out,
             has("could detect"));
  CHECK(project.json(ab + "--budget 1ms --confidence 99.999%")["rows"][0]["pairs"] == 12);
  CHECK_THAT(
      project.benched(project.two_builds({"a sleep 400"}, {"a hang"}) + "--max-time 1s", 2).err,
      has("--max-time"));
}

TEST_CASE("ab blames head only for what fails there alone") {
  Project project;
  CHECK_THAT(
      project.benched(project.two_builds({"a", "b"}, {"a", "b crash"}) + "--fail-if 1%", 4).err,
      has("about to crash"));
  project.benched(project.two_builds({"a"}, {"a", "new error"}), 4);
  CHECK_THAT(project
                 .benched(project.two_builds({"a", "b error", "c crash"}, {"a", "b error", "c"}) +
                          "--fail-if 1%")
                 .err,
             has("base has failures"));
  project.script({"a"}, "old/other");
  CHECK_THAT(project.benched("ab old new --fail-if 1%", 3).err, has("the executable other"));
}

TEST_CASE("ab gives both sides the same conditions within the allowed CPUs") {
  Project project;
  project.script({"a conditions"}, "bench_old");
  project.script({"a conditions"}, "some/deep/folder/bench");
  const int cpu = os::allowed_cpus().back();
  CHECK(
      verdicts(
          project.shell(fmt::format("taskset -c {} benched ab ./bench_old some --format json", cpu))
              .json()) == "a unchanged");
  // What tells the preloaded library its side has other values, but of the same length.
  const auto conditions_in = [&](const char* log) {
    const std::string line = project.await_line(log, "@conditions ");
    const std::regex own_value(R"((BENCHED_TURNS_\w+)=\S+)");
    return fmt::format("{} {}", line.size(), std::regex_replace(line, own_value, "$1"));
  };
  const std::string conditions = conditions_in("bench_old.log");
  CHECK(conditions == conditions_in("some/deep/folder/bench.log"));
  CHECK(conditions.ends_with(fmt::format("cpus=1 on={}", cpu)));
}

TEST_CASE("ab runs each round in fresh processes and in random order") {
  Project project;
  const std::string ab = project.two_builds({"a wild 1000"}, {"a conditions"});
  // One log for both, in which only head adds its conditions.
  project.shell("ln -sf ../old/bench.log new/bench.log");
  const std::size_t rounds =
      project.json(ab + "--budget 1ms --confidence 0.99999999")["rows"][0]["pairs"];
  std::string order;
  std::set<std::string> processes;
  for (const std::string& line : split_lines(project.read("old/bench.log"))) {
    if (line.starts_with("a ")) order += processes.insert(line).second ? "b" : "again";
    if (line.starts_with("@conditions")) order.back() = 'h';
  }
  std::set<std::string> pairs;
  // After those come the rounds that look for the functions.
  for (std::size_t round = 0; round < rounds; ++round) pairs.insert(order.substr(2 * round, 2));
  CHECK(pairs == std::set<std::string>{"bh", "hb"});
}

TEST_CASE("an interrupted ab is stored as such and passes no gate") {
  Project project;
  const pid_t benched =
      project.start(project.two_builds({"a", "b"}, {"a", "b hang"}) + "--fail-if 1%");
  CHECK_FALSE(project.await_line("new/bench.log", "b ").empty());
  kill(benched, SIGINT);
  project.finish(benched).exits(130);
  const Json history = project.json("history --status interrupted");
  REQUIRE(history.size() == 2);
  project.benched(fmt::format("compare {} {}", history[0]["run_id"].get<std::string>(),
                              history[1]["run_id"].get<std::string>()),
                  4);
}

TEST_CASE("ab refuses a copied build folder that would load head's library") {
  Project project;
  project.write("bench.cpp", os::read_file(BENCHED_SOURCE_DIR "/tests/fixtures/stock_main.cpp"));
  project.shell(
      R"(mkdir build && echo 'int work;' | c++ -x c++ -shared -fPIC - -o build/libwork.so &&
      c++ -O1 bench.cpp -o build/bench -lbenchmark_main -lbenchmark -Wl,--no-as-needed -Lbuild -lwork "-Wl,-rpath,$PWD/build" &&
      cp -r build copy)");
  CHECK_THAT(project.benched("ab copy build", 2).err, has("build/libwork.so") && has("RPATH"));
  project.shell("mkdir build/bin copy/bin && mv build/bench build/bin && mv copy/bench copy/bin");
  CHECK_THAT(project.benched("ab copy/bin/bench build/bin/bench", 2).err, has("RPATH"));

  project.variables["FIXTURE"] = BENCHED_BUILD_DIR "/tests/fixtures/stock_main";
  project.write("benched.toml", R"(build.command = 'mkdir -p build && cp "$FIXTURE" build/bench')");
  project.shell("touch build/CMakeCache.txt && mv copy ..");
  project.commit("Start");
  CHECK_THAT(project.benched("ab ../copy", 2).err, has("RPATH"));
}

}  // namespace benched::test
