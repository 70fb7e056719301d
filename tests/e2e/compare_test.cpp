#include "support/project.h"

namespace benched::test {
namespace {

std::string files(const std::string& base, const std::string& head) {
  return fmt::format("compare '{}.json' '{}.json'", sample("google-benchmark/" + base).string(),
                     sample("google-benchmark/" + head).string());
}

}  // namespace

TEST_CASE("a comparison is ordered worst first with what came and went") {
  Project project;
  const std::string base =
      project.record({"faster time 200", "same", "slower time 100", "worst time 100", "gone"});
  const std::string head = project.record(
      {"new", "faster time 100", "same", "slower time 125", "worst time 160"}, "--no-recheck");
  const Json comparison = project.json("compare previous latest");
  CHECK(comparison["base"] == base);
  CHECK(comparison["head"] == head);
  CHECK(verdicts(comparison) ==
        "worst regressed, slower regressed, same unchanged, faster improved, new added, gone "
        "removed");
  const Json worst = comparison["rows"][0];
  CHECK(worst["metric"] == "median");
  CHECK(worst["base"].get<double>() == near(100e-9));
  CHECK(worst["head"].get<double>() == near(160e-9));
  CHECK(worst["ratio"].get<double>() == near(1.6));
  CHECK(worst.at("interval").is_null());
  CHECK(comparison["geometric_mean"]["median"].get<double>() == near(1));
  CHECK(project.json("compare --metric ops")["rows"][0]["ratio"].get<double>() == near(1 / 1.6));
  CHECK(project.json("compare --metric peak_memory")["rows"][0]["unit"] == "B");
}

TEST_CASE("the gate fails only beyond the threshold in the bad direction") {
  Project project;
  project.record({"edge time 100", "faster time 100", "rate rate 100"});
  project.record({"edge time 110", "faster time 10", "rate rate 80"});
  CHECK_THAT(project.benched("compare --fail-if median:10%").out,
             has("Gate passed: 3 benchmarks judged"));
  CHECK(verdicts(project.json("compare --fail-if 9.99%", 1)) ==
        "edge regressed!, rate unchanged, faster improved");
  project.benched("compare --fail-if median:10ns --fail-if items_per_second:20%");
  project.benched("compare --fail-if median:10ns --fail-if items_per_second:19%", 1);
  project.benched("compare --fail-if median:50% --fail-if median:9ns", 1);
  project.benched("compare --fail-if ops:9%", 1);
  project.benched("compare --metric items_per_second --fail-if 15%", 1);
  project.benched("compare latest previous --fail-if items_per_second:0%");
}

TEST_CASE("the config's gate and its rules are the default") {
  Project project;
  project.record({"cpu time 100", "disk time 100", "net time 100"});
  project.record({"cpu time 110", "disk time 120", "net time 900"});
  project.write("benched.toml", R"([gate]
fail_if = ["median:5%"]
[[gate.rules]]
benchmark = "*disk*"
fail_if = ["median:25%"]
[[gate.rules]]
benchmark = "net"
fail_if = []
)");
  const Json comparison = project.json("compare", 1);
  CHECK(verdicts(comparison) == "cpu regressed!, net regressed, disk regressed");
  CHECK(comparison["judged"] == 2);
  CHECK(verdicts(project.json("compare --fail-if 15%", 1)) ==
        "net regressed!, disk regressed!, cpu regressed");
}

TEST_CASE("a zero base is reported and a counter needs a direction") {
  Project project;
  project.record({"a count 0", "b count 0"});
  project.record({"a count 5", "b count 0"});
  CHECK_THAT(project.benched("compare --fail-if misses:1%", 2).err, has("better = "));
  project.write("benched.toml", "measures.misses.better = 'lower'");
  const Result result = project.benched("compare --fail-if misses:1% --format json", 1);
  CHECK(verdicts(result.json()) == "a regressed!, b unchanged");
  CHECK(result.json()["rows"][0]["ratio"].is_null());
  CHECK_THAT(result.err, has("the base is zero") && has("2 benchmarks judged"));
  project.benched("compare --fail-if misses:4", 1);
}

TEST_CASE("what a filtered run left out is not removed") {
  Project project;
  project.script({"c"}, "build/other");
  const std::string base = project.record({"a", "b"});
  for (const std::string filter :
       {"--benchmark a", "-k ::a", "--exclude b --exclude c", "--benchmark_filter=^a",
        "build/bench --exclude b", "bench::a/iterations:1/manual_time"}) {
    INFO(filter);
    project.record({"a", "b"}, filter);
    CHECK(verdicts(project.json("compare " + base + " latest --fail-if 1%")) == "a unchanged");
  }
  project.record({"a"}, "--exclude c");
  CHECK(verdicts(project.json("compare " + base + " latest")) == "a unchanged, b removed");
  project.benched("run --rounds 2");
  CHECK_THAT(project.benched("compare").err, has("base is a quick run and head a full one"));
}

TEST_CASE("a different subject or machine exits 3 and names the fields") {
  Project project;
  const std::string base = project.record({"a time 100"}, "--machine one");
  project.record({"a time 200"}, "--machine two --subject-name other");
  project.patch(base, {{"machine", {{"cores", 999}}}});
  const Result result = project.benched("compare --fail-if 1% --format json", 3);
  CHECK_THAT(result.err, has("subject.name") && has("machine.cores: 999") &&
                             has("machine.id: one against two"));
  CHECK(verdicts(result.json()) == "a incompatible");
  CHECK_THAT(project.benched("compare --allow-mismatch").err, has("warning: base and head differ"));
  project.benched("compare --allow-mismatch --fail-if 1%", 1);
}

TEST_CASE("two result files compare with no store") {
  Project project;
  CHECK(verdicts(project.json(files("repetitions-1.7.1", "repetitions-in-ms-1.9.5") +
                              " --fail-if 0% --if-undecided pass")) ==
        "BM_A/iterations:10/manual_time inconclusive, BM_B/iterations:10/manual_time unchanged");
  project.benched(files("single-repetition-1.7.1", "aggregates-only-1.9.5") + " --fail-if 19%", 1);
  project.benched(files("dry-run-1.9.5", "single-repetition-1.9.5"), 4);
  project.benched(files("repetitions-1.7.1", "truncated-mid-row-1.9.5") + " --fail-if 5%", 4);
  project.benched(files("repetitions-1.7.1", "locale-comma-1.9.5"), 2);
  CHECK(fs::is_empty(project.path()));

  const Json threads = project.json(files("threads-1.7.1", "threads-1.9.5") + " --fail-if 5%", 3);
  CHECK(find(threads["rows"], "threads:4")["verdict"] == "incompatible");
  CHECK(find(threads["rows"], "threads:1")["verdict"] == "unchanged");

  const std::string text = os::read_file(sample("google-benchmark/repetitions-1.9.5.json"));
  project.write("old.json", text);
  project.write("new.json", "\xEF\xBB\xBF" + replace_all(replace_all(text, "./bench", "./renamed"),
                                                         "\n", "\r\n"));
  CHECK(project.json("compare old.json new.json --fail-if 0% --if-undecided pass")["judged"] == 2);
}

TEST_CASE("a run's JSON can be the base on a machine without the store") {
  Project project;
  project.record({"a time 100"});
  project.benched("show --format json > base.json && rm -r .benched");
  project.record({"a time 200"});
  project.benched("compare base.json latest --fail-if 10%", 1);
}

TEST_CASE("variants in one run are compared with their baseline") {
  Project project;
  project.record({"sort/algo=std/8 time 100", "sort/algo=fast/8 time 50",
                  "sort/algo=slow/8 time 300", "sort/algo=std/64 time 1000",
                  "sort/algo=fast/64 time 1200", "sort/algo=fast/512", "hash/8"});
  const Result result = project.benched("compare latest --baseline algo=std --format json");
  CHECK(verdicts(result.json()) ==
        "sort/algo=slow/8 regressed, sort/algo=fast/8 improved, sort/algo=fast/64 regressed");
  CHECK(result.json()["rows"][2]["ratio"].get<double>() == near(1.2));
  CHECK(result.json()["rows"][2]["base_id"] == "bench::sort/algo=std/64" + scripted());
  CHECK_THAT(result.err, has("sort/algo=fast/512"));
  CHECK_THAT(project.benched("compare latest --baseline algo=std --fail-if 100%", 1).out,
             has("\nbench::sort arg0=64\n"));
  CHECK_THAT(project.benched("compare latest --baseline algo=stl", 2).err, has("fast, slow, std"));
}

}  // namespace benched::test
