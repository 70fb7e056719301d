#include "benched/base/hash.h"
#include "support/project.h"

namespace benched::test {
namespace {

std::string quoted_sample(const std::string& name) { return "'" + sample(name).string() + "'"; }

std::string bmf(int latency) { return Json{{"parse", {{"latency", {{"value", latency}}}}}}.dump(); }

std::string action_history(int runs) {
  Json entries = Json::array();
  for (int i = 0; i < runs; ++i) {
    entries.push_back({{"commit",
                        {{"id", std::string(40, static_cast<char>('a' + i))},
                         {"message", "Change\n\nWhy"},
                         {"timestamp", "2020-01-02T03:04:05+01:00"}}},
                       {"date", 1'600'000'000'000 + i * 60'000L},
                       {"tool", "cargo"},
                       {"benches",
                        {{{"name", "fib"}, {"value", 250}, {"unit", "ns/iter"}},
                         {{"name", "loop"}, {"value", 4}, {"unit", "iter/sec"}}}}});
  }
  return "window.BENCHMARK_DATA = " +
         Json{{"lastUpdate", runs}, {"entries", {{"Rust", entries}}}}.dump(2);
}

}  // namespace

TEST_CASE("every tool's samples import once into valid documents", "[slow]") {
  Project project;
  std::string paths = quoted_sample("google-benchmark/csv-counters-1.9.5.csv");
  for (const char* folder : {"pytest-benchmark", "asv", "python-benched", "hyperfine", "catch2"})
    paths += " " + quoted_sample(folder);
  CHECK_THAT(project.benched("import --dry-run " + paths).out,
             has("13 imported, 0 skipped, 0 failed"));
  CHECK(!os::exists(project.path(".benched")));
  CHECK_THAT(project.benched("import " + paths).err, has("no median"));
  CHECK(project.benched("import " + paths).out == "0 imported, 13 skipped, 0 failed\n");
  const Json headers = project.json("history --all");
  CHECK(headers.size() == 13);
  for (const Json& header : headers) {
    const Json run = project.json("show " + header["run_id"].get<std::string>());
    CHECK(schema_errors(run).empty());
    CHECK(run["origin"] == "imported");
    CHECK(run["provenance"]["source_sha256"] ==
          sha256(os::read_file(run["provenance"]["source"].get<std::string>())));
  }
}

TEST_CASE("an import borrows no identity and takes what it lacks from flags") {
  Project project;
  project.write("a.json", bmf(10));
  const std::string commit = project.commit("first");
  CHECK_THAT(project.benched("import a.json").err, has("--date"));
  Json run = project.json("show");
  for (const char* key : {"name", "revision", "branch"}) CHECK(run["subject"][key].is_null());
  CHECK(run["machine"]["id"].is_null());
  CHECK(run["machine"]["cpu_model"].is_null());

  project.benched(
      "import a.json --machine lab --subject-name lib --suite-name suite --subject-revision HEAD "
      "--subject-version 1.2 --date 2020-05-06 --label tier=old");
  run = project.json("show tier=old");
  CHECK(run["machine"]["id"] == "lab");
  CHECK(run["subject"]["name"] == "lib");
  CHECK(run["suite"]["name"] == "suite");
  CHECK(run["subject"]["revision"] == commit);
  CHECK(run["subject"]["version"] == "1.2");
  CHECK(run["started_at"] == "2020-05-06T00:00:00.000000Z");

  CHECK_THAT(project
                 .benched("import-pytest --subject-revision 1234567 --label own=yes " +
                          quoted_sample("pytest-benchmark/saved.json"))
                 .err,
             has("kept"));
  CHECK(project.json("show own=yes")["subject"]["revision"] ==
        "3b3942847684d3fd524eecd876cdc4564ddbb8c5");
}

TEST_CASE("a run's id comes from its content and the identity flags") {
  Project project;
  project.write("a.json", bmf(10));
  project.write("copy/b.json", "\xEF\xBB\xBF" + bmf(10) + "\r\n");
  const auto imported = [&](const std::string& arguments) {
    return project.benched("import --json " + arguments).json()["imported"];
  };
  CHECK(imported("a.json --subject-revision aaaaaaa") == 1);
  CHECK(imported("copy --subject-revision aaaaaaa") == 0);
  CHECK(imported("- --subject-revision aaaaaaa < a.json") == 0);
  CHECK(imported("a.json --subject-revision bbbbbbb") == 1);
  // Later releases must derive the same id, or users' imports would double.
  CHECK(project.json("show bbbbbbb")["run_id"] ==
        sha256(sha256(bmf(10)).substr(0, 32) + R"({"subject.revision":"bbbbbbb"})").substr(0, 32));
}

TEST_CASE("a data.js that has grown adds only its new runs and is never executed") {
  Project project;
  project.write("data.js", action_history(2));
  CHECK_THAT(project.benched("import data.js").out, has("2 imported"));
  project.write("data.js", action_history(3) + ";\n");
  CHECK_THAT(project.benched("import data.js").out, has("1 imported, 2 skipped"));
  const Json run = project.json("show ccccccc");
  CHECK(run["subject"]["commit_subject"] == "Change");
  CHECK(run["started_at"] == "2020-09-13T12:28:40.000000Z");
  CHECK(median(run, "fib") == near(250e-9));
  CHECK(median(run, "loop") == 0.25);
  CHECK_THAT(project.benched("compare data.js latest", 2).err, has("3 runs"));
  project.write("data.js", action_history(4) + "; alert(1)");
  CHECK_THAT(project.benched("import data.js", 2).err, has("data.js"));
}

TEST_CASE("one bad file is reported and the others import") {
  Project project;
  project.write("in/a.json", bmf(1));
  project.write("in/b.json", "{\n\"speed\": 1,\n}");
  project.write("in/c.csv", "speed\n2\n");
  project.write("empty/notes.txt", "");
  const Result result = project.benched("import in missing.json empty", 2);
  CHECK_THAT(result.out, has("2 imported, 0 skipped, 3 failed"));
  CHECK_THAT(result.err, has("in/b.json") && has("line 3") && has("missing.json") &&
                             has("empty: it holds no results"));
  CHECK_THAT(project.benched("import-asv in/a.json", 2).err, has("looks like bmf"));
}

TEST_CASE("notes come in the order of the files though a large one is read last") {
  Project project;
  std::string large = "speed,first\n";
  for (int row = 0; row < 20'000; ++row) large += "1,text\n";
  project.write("in/a.csv", large);
  project.write("in/b.csv", "speed,second\n2,text\n");
  const std::string notes = project.benched("import in --dry-run").err;
  CHECK_THAT(notes, has("'first'") && has("'second'"));
  CHECK(notes.find("'first'") < notes.find("'second'"));
}

TEST_CASE("asv takes its identity from its config and a requirement") {
  Project project;
  project.write("asv.conf.json",
                "{\n// The name.\n\"version\": 1, \"project\": \"lib\", \"repo\": \".\",\n}");
  project.write(
      "results/m/a.json",
      R"({"version": 2, "commit_hash": "abcdef12", "date": 1500000000000, "python": "3.11",
      "params": {"machine": "m"}, "requirements": {"lib": "2.5"}, "result_columns": ["result"], "results": {"time_a": [[1.5]]}})");
  project.benched("import-asv results --asv-config asv.conf.json --subject-version-param lib");
  const Json run = project.json("show 2.5");
  CHECK(run["subject"]["name"] == "lib");
  CHECK(median(run, "time_a") == 1.5);
  CHECK_THAT(project.benched("import-asv results --subject-version-param other", 2).err,
             has("'other'"));
}

TEST_CASE("each suite of a data.js is compared with its own past") {
  Project project;
  Json entries;
  std::int64_t date = 1600000000000;
  for (const char* suite : {"Linux", "macOS", "Windows", "BSD", "Android", "Linux"}) {
    const Json bench{{"name", "a"},
                     {"value", std::string(suite) == "Linux" ? 1 : 5},
                     {"unit", "ns/op\t 48 B/op\t 2 allocs/op"}};
    entries[suite].push_back(
        {{"date", date += 1000}, {"tool", "go"}, {"benches", Json::array({bench})}});
  }
  project.write("data.js", "window.BENCHMARK_DATA = " + Json{{"entries", entries}}.dump());
  project.benched("import data.js");
  CHECK(project.json("compare --fail-if 5%")["rows"][0]["ratio"] == 1);
  const Json measures = project.json("show latest")["measurements"][0]["measures"];
  CHECK(measures.size() == 3);
  CHECK(project.json("compare --metric B/op")["rows"][0]["head"] == 48);
}

TEST_CASE("gates and filters take a name or its slug") {
  Project project;
  project.write("a.json", R"({"Parse Big": {"Cache Hits": {"value": 10}}})");
  project.write("b.json", R"({"parse-big": {"cache-hits": {"value": 5}}})");
  project.write("benched.toml", "[measures.'Cache Hits']\nbetter = 'higher'\n");
  for (const char* flags : {"--benchmark 'Parse Big' --fail-if cache-hits:5%",
                            "--benchmark parse-big --fail-if 'Cache Hits:5%'"}) {
    CHECK_THAT(project.benched(std::string("compare a.json b.json ") + flags, 1).out,
               has("regressed"));
  }
  CHECK_THAT(project.benched("export a.json --benchmark parse-big").out, has("Parse Big"));
}

TEST_CASE("compare takes single-run files of any format") {
  Project project;
  project.write(
      "a.json",
      R"({"Parse Big": {"latency": {"value": 1}}, "x-bencher-ignore": {"latency": {"value": 1}}})");
  project.write(
      "b.json",
      R"({"parse-big": {"latency": {"value": 1}}, "x-bencher-ignore": {"latency": {"value": 9}}})");
  const Json comparison = project.json("compare a.json b.json --fail-if 5%");
  CHECK(comparison["judged"] == 1);
  CHECK(find(comparison["rows"], "x")["ratio"].get<double>() == near(9));
  CHECK(project
            .json(fmt::format("compare {} {}", quoted_sample("pytest-benchmark/saved.json"),
                              quoted_sample("pytest-benchmark/report.json")))["rows"]
            .size() == 8);
  CHECK(project.json(
            fmt::format("compare {} {} --fail-if 1% --if-undecided pass",
                        quoted_sample("google-benchmark/csv-repetitions-1.9.5.csv"),
                        quoted_sample("google-benchmark/repetitions-1.9.5.json")))["judged"] == 2);
  project.write("a.csv", "speed\n2\n");
  project.write("b.json", R"({"speed": 3})");
  CHECK(project.json("compare a.csv b.json")["rows"][0]["ratio"] == 1.5);
  CHECK(!os::exists(project.path(".benched")));
}

}  // namespace benched::test
