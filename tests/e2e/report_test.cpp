#include <cmath>

#include "benched/base/unicode.h"
#include "benched/trend/builder.h"
#include "support/project.h"

namespace benched::test {
namespace {

Json report(Project& project, const std::string& arguments = "", int expected = 0) {
  const Json made = project.json("report " + arguments, expected);
  CHECK(schema_errors(made, "report").empty());
  return made;
}

/// In nanoseconds.
std::vector<long> times(const Json& report, const std::string& part) {
  std::vector<long> found;
  const Json benchmark = find(report["benchmarks"], part);
  for (const Json& series : benchmark["series"]) {
    if (series["measure"] != "time") continue;
    for (const Json& value : series["median"])
      found.push_back(std::lround(value.get<double>() * 1e9));
  }
  return found;
}

void import_run(Project& project, int day, const std::string& rows, const std::string& flags = "") {
  project.write("run.json", "{" + rows + "}");
  project.benched(fmt::format("import run.json --date 2026-01-{:02} {}", day, flags));
}

std::string row(const std::string& name, double nanoseconds) {
  return fmt::format(R"("{}": {{"latency": {{"value": {}}}}})", name, nanoseconds);
}

}  // namespace

TEST_CASE("a report has the successful ordinary runs unless others are asked for") {
  Project project;
  const std::string first = project.record({"a time 100"});
  project.record({"a time 200"});
  const std::string failed = project.record({"a time 300", "b crash"}, "", 4);
  project.record({"a time 400"});
  project.script({"a time 500"}, "old/bench");
  project.script({"a time 500"}, "newer/bench");
  project.benched("ab old/bench newer/bench");
  CHECK(times(report(project), "::a") == std::vector<long>{100, 200, 400});
  CHECK(times(report(project, "--latest 2"), "::a") == std::vector<long>{200, 400});
  CHECK(times(report(project, "latest latest " + first), "::a") == std::vector<long>{100, 400});
  CHECK(times(report(project, "--status failed"), "::a") == std::vector<long>{300});
  CHECK_THAT(project.benched("report " + failed, 4).err, has("crashed"));
  CHECK_THAT(project.benched("report nonesuch", 2).err, has("nonesuch"));
}

TEST_CASE("latest-per-benchmark keeps each benchmark's own run") {
  Project project;
  project.record({"a time 100", "b time 10"});
  const std::string revision = project.commit("second");
  const std::string both = project.record({"a time 200", "b time 20"});
  project.commit("third");
  project.record({"a time 300"});
  project.record({"a time 400", "b time 40", "c crash"}, "", 4);
  const Json made = report(project, "--latest-per-benchmark");
  CHECK(times(made, "::a") == std::vector<long>{300});
  CHECK(times(made, "::b") == std::vector<long>{20});
  REQUIRE(made["runs"].size() == 2);
  CHECK(made["runs"][0]["id"] == both);
  CHECK(made["runs"][0]["revision"] == revision);
  CHECK(find(made["benchmarks"], "::b")["series"][0]["runs"] == Json{0});
  CHECK_THAT(project.benched("report --latest-per-benchmark").out, has(both.substr(0, 8)));
  CHECK_THAT(project.benched("report --latest-per-benchmark latest", 2).err, has("selectors"));
  CHECK_THAT(project.benched("report --latest-per-benchmark --latest 1", 2).err,
             has("with --latest"));
}

TEST_CASE("flags override a preset and aliases join a series") {
  Project project;
  project.record({"old time 100", "other time 1"});
  project.record({"parse time 200", "other time 2"});
  project.write("benched.toml", R"(
    [aliases.benchmarks]
    old = "parse"
    [reports.parser]
    benchmark = "parse"
    metric = "cpu_time"
    view = "trend"
    latest_per_benchmark = true)");
  const Json preset = report(project, "--preset parser");
  CHECK(preset["benchmarks"].size() == 1);
  CHECK(preset["view"] == "trend");
  CHECK(preset["overviews"][0]["measure"] == "cpu_time");
  CHECK(times(preset, "parse") == std::vector<long>{200});
  CHECK(times(report(project, "--preset parser --latest 2"), "parse") ==
        std::vector<long>{100, 200});
  const Json changed =
      report(project, "--preset parser --benchmark other --metric min --view scaling");
  CHECK(changed["benchmarks"].size() == 1);
  CHECK(times(changed, "other") == std::vector<long>{2});
  CHECK(changed["view"] == "scaling");
  CHECK(changed["overviews"][0]["statistic"] == "min");
  CHECK_THAT(project.benched("report --preset parsr", 2).err, has("it has parser"));
  CHECK_THAT(project.benched("report --metric cpu_tim", 2).err, has("did you mean 'cpu_time'"));
  project.write("benched.toml", "[reports.x]\nlatest = 2\nlatest_per_benchmark = true");
  CHECK_THAT(project.benched("report", 2).err, has("reports.x.latest cannot be used with"));
}

TEST_CASE("the terminal report has values and changes and sparklines that fit") {
  Project project;
  CHECK_THAT(project.benched("report").err, has("no runs"));
  for (const int time : {100, 100, 150})
    project.record({fmt::format("slower time {}", time), "steady time 2000"});
  const std::string text = project.benched("report").out;
  CHECK_THAT(text, has(" 150 ns  +50.0%  regressed  ▁▁█\n"));
  CHECK_THAT(text, has("2.00 µs    0.0%             ▅▅▅\n"));
  CHECK_THAT(project.benched("report --metric ops").out, has("-33.3%  regressed"));
  CHECK_THAT(project.benched("report --format markdown").out,
             has("| 150 ns | +50.0% | regressed | ▁▁█ |"));
  const std::string screen = project.in_terminal("report", 60);
  CHECK_THAT(screen, has("\x1b[31m+50.0%"));
  for (const std::string& line : split_lines(project.shell("COLUMNS=60 benched report").out))
    CHECK(display_width(line) <= 60);
}

TEST_CASE("quick runs stay out of a series that has full ones") {
  Project project;
  project.patch(project.record({"a time 100"}), {{"mode", {{"quick", false}}}});
  project.record({"a time 900", "b time 5"});
  const Json rows = report(project)["overviews"][0]["rows"];
  CHECK(rows[0]["text"] == "100 ns");
  CHECK(rows[1]["text"] == "5.00 ns");
  CHECK_THAT(project.benched("report").out, has("Quick runs are left out"));
}

TEST_CASE("recent changes are steps and not outliers or noise") {
  Project project;
  for (int day = 1; day <= 16; ++day) {
    const double wobble = 1 + 0.01 * (day * 7 % 5 - 2);
    import_run(
        project, day,
        join({row("small", wobble * (day >= 9 ? 115 : 100)),
              row("outlier", wobble * (day == 12 ? 300 : 100)),
              row("noise", 100 * std::pow(wobble, 4)), row("big", wobble * (day >= 12 ? 50 : 100))},
             ","));
  }
  const Json made = report(project);
  Strings found;
  for (const Json& step : made["overviews"][0]["changes"]) {
    found.push_back(fmt::format(
        "{} {} {}", made["benchmarks"][step["benchmark"].get<int>()]["name"].get<std::string>(),
        step["verdict"].get<std::string>(), step["run"].get<int>() + 1));
  }
  CHECK(found == Strings{"big improved 12", "small regressed 9"});
}

TEST_CASE("each machine and toolchain is a context with a label of its own") {
  Project project;
  const auto record_with = [&](const std::string& machine, const std::string& version,
                               const Strings& flags) {
    const std::string id = project.record({"a time 100"}, "--machine " + machine);
    const Json executable{
        {"name", "bench"}, {"compiler", "gcc"}, {"compiler_version", version}, {"flags", flags}};
    project.patch(
        id, {{"environment", {{"executables", {executable}}}},
             {"machine", {{"memory_bytes", 16'700'000'000}, {"memory_limit_bytes", nullptr}}}});
  };
  record_with("x", "12.2.0", {"-O2"});
  record_with("x", "12.3.0", {"-O2"});
  record_with("x", "14.1.0", {"-O2", "-flto"});
  record_with("x", "14.1.0", {"-O3", "-flto"});
  record_with("y", "12.2.0", {"-O2"});
  const Json made = report(project);
  Strings labels;
  for (const Json& context : made["contexts"]) labels.push_back(context["label"]);
  CHECK(labels == Strings{"x · gcc 12", "x · gcc 14 · -O2", "x · gcc 14 · -O3", "y · gcc 12"});
  CHECK(made["contexts"][0]["memory_gib"] == 15.5);
  CHECK(report(project, "--machine y")["runs"].size() == 1);
}

TEST_CASE("a benchmark without a time shows what it has") {
  Project project;
  import_run(project, 1, row("parse", 5) + R"(, "binary": {"file-size": {"value": 2048}})");
  const std::string text = project.benched("report").out;
  CHECK_THAT(text, has("5.00 ns") && has("2.00 KiB"));
}

TEST_CASE("a damaged run is named and the rest is reported") {
  Project project;
  const fs::path damaged = project.document(project.record({"a time 100"}));
  project.record({"a time 200"});
  os::write_file(damaged, "{");
  const Result result = project.benched("report", 2);
  CHECK_THAT(result.out, has("200 ns"));
  CHECK_THAT(result.err, has(damaged.filename()));
  project.benched("report --latest 1");
}

TEST_CASE("a report's JSON reads back whole and is checked") {
  Project project;
  project.record({"a/size:8 time 100", "b time 10"});
  project.record({"a/size:8 time 150"});
  project.benched("report -o whole.json");
  CHECK(project.benched("report --input whole.json --format json").out ==
        project.read("whole.json"));
  CHECK(report(project, "--input whole.json --benchmark b")["runs"].size() == 1);
  CHECK_THAT(project.benched("report --input whole.json --latest 1", 2).err, has("chosen already"));
  const auto refusal = [&](const std::string& pointer, const Json& value) {
    Json changed = Json::parse(project.read("whole.json"));
    changed[Json::json_pointer(pointer)] = value;
    project.write("bad.json", changed.dump());
    return project.benched("report --input bad.json", 2).err;
  };
  CHECK_THAT(refusal("/schema_version", 2), has("upgrade"));
  CHECK_THAT(refusal("/benchmarks/0/series/0/runs/1", 7), has("item 0: runs: item 1"));
  CHECK_THAT(refusal("/benchmarks/0/series/0/runs/1", 0), has("must rise"));
  CHECK_THAT(refusal("/benchmarks/0/series/0/median", Json{1}), has("as long as runs"));
  CHECK_THAT(refusal("/benchmarks/0/series/0/context", 1), has("context"));
  CHECK_THAT(refusal("/parts/0", {{"file", "../x.js"}, {"first", 0}}), has("beside the report"));
}

TEST_CASE("a docs folder sees the project's store and imports get the config's repository") {
  Project project;
  project.commit("first");
  import_run(project, 1, row("a", 1), "--subject-revision HEAD");
  project.write("docs/conf.py", "");
  project.write("docs/build/index.html", "");
  CHECK(project.shell("cd docs && benched report --format json").json()["runs"].size() == 1);
  project.write("benched.toml", "subject.repository = 'git@example.com:a/b'");
  CHECK(report(project)["commit_url"] == "https://example.com/a/b/commit/");
}

TEST_CASE("a remote becomes the address of its commits") {
  for (const char* remote : {"git@example.com:a/b.git", "https://example.com/a/b.git/",
                             "ssh://git@example.com:22/a/b", "https://user@example.com/a/b"}) {
    CHECK(commit_url_of(remote) == "https://example.com/a/b/commit/");
  }
  CHECK(commit_url_of("http://example.com:3000/a") == "http://example.com:3000/a/commit/");
  for (const char* local : {"", "/srv/git/a", "../a:b", "file:///srv/a"})
    CHECK(commit_url_of(local).empty());
}

}  // namespace benched::test
