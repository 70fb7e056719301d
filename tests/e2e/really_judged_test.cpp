// A gate passes only where it could have failed.
#include "support/repository.h"

namespace benched::test {
namespace {

/// Google Benchmark's JSON for one benchmark with these samples.
void write_samples(const Project& project, const std::string& file,
                   const std::vector<double>& times) {
  Json rows;
  for (const double time : times) {
    rows.push_back({{"name", "a"},
                    {"run_name", "a"},
                    {"run_type", "iteration"},
                    {"iterations", 1},
                    {"real_time", time},
                    {"cpu_time", time},
                    {"time_unit", "ns"}});
  }
  project.write(file, Json{{"context", {{"executable", "bench"}}}, {"benchmarks", rows}}.dump());
}

}  // namespace

TEST_CASE("a gate that could not have seen a large regression is undecided") {
  Project project;
  write_samples(project, "old.json", {30, 100, 300});
  write_samples(project, "new.json", {35, 101, 280});
  const std::string gate = "compare old.json new.json --fail-if 5% ";
  const Json result = project.json(gate, 6);
  CHECK(verdicts(result) == "a inconclusive");
  CHECK(result["rows"][0]["undecided"] == true);
  CHECK(result["passed"] == false);
  CHECK_THAT(result["failures"][0], has("undecided") && has("--if-undecided pass"));
  CHECK_THAT(project.benched(gate + "--format junit", 6).out, has("errors=\"1\""));
  CHECK_THAT(project.benched(gate + "--significant", 6).out, has("Gate undecided"));
  CHECK(project.json(gate + "--if-undecided pass")["passed"] == true);
  project.benched(gate + "--accept a");
  CHECK(verdicts(project.json("compare old.json new.json")) == "a inconclusive");
}

TEST_CASE("a change over the threshold that is not certain is undecided") {
  Project project;
  write_samples(project, "old.json", {96, 98, 100, 102, 104});
  write_samples(project, "new.json", {102, 104, 106, 108, 110});
  project.benched("compare old.json new.json --fail-if 5% --significant", 6);
  project.benched("compare old.json new.json --fail-if 7% --significant");
  project.benched("compare old.json new.json --fail-if 5%", 1);
}

TEST_CASE("a pass states its bound, and counts what was not judged") {
  Project project;
  project.record({"a time 1000", "b time 100", "c time 100"});
  project.record({"a time 1041", "b time 50", "new time 1"});
  CHECK_THAT(project.benched("compare --fail-if 5%").out,
             has("Gate passed: 2 benchmarks judged against 5%, 1 regressed by less, 2 not "
                 "compared; nothing is more than 4.1% slower"));
  const Json result = project.json("compare --fail-if 5%");
  CHECK(result["bound"] == near(0.041));
  CHECK(find(result["not_judged"], "::c")["reason"] == "removed");
  CHECK(result["failures"].empty());
}

TEST_CASE("verdicts do not depend on a lax gate", "[slow]") {
  Project project;
  const std::string ab =
      project.two_builds({"up jitter 1000", "down jitter 1000", "same time 1000"},
                         {"up jitter 1040", "down jitter 952", "same time 1001"});
  const std::string expected = "up regressed, same unchanged, down improved";
  CHECK(verdicts(project.json(ab + "--fail-if " + GENERATE("5%", "50%"))) == expected);
  project.record({"up time 1000", "down time 1000", "same time 1000"});
  project.record({"up time 1040", "down time 952", "same time 1001"});
  CHECK(verdicts(project.json("compare --fail-if 5%")) == expected);
}

TEST_CASE("a gate does not pass with over half of base's benchmarks unjudged") {
  Project project;
  project.record({"parse_a time 100", "parse_b time 100", "c time 100"});
  project.record({"read_a time 900", "read_b time 900", "c time 100"});
  const std::string said = project.benched("compare --fail-if 5%", 3).err;
  CHECK_THAT(said, has("2 of base's 3 gated benchmarks"));
  CHECK_THAT(said, has(R"("bench::parse_b" = "bench::read_b")"));
  project.benched("compare --fail-if 5% --allow-missing");
  project.benched("compare --fail-if 5% --accept 'parse*'");
  project.write("benched.toml", "[aliases.benchmarks]\n\"bench::parse_b\" = \"bench::read_b\"");
  project.benched("compare --fail-if 5%", 1);
  const Strings broken{"a error", "b error", "c time 100"};
  project.benched(project.two_builds(broken, broken) + "--fail-if 5%", 3);
}

TEST_CASE("benchmarks that lack the gated metric are listed") {
  Project project;
  project.write("benched.toml", "[measures.misses]\nbetter = 'lower'");
  for (int i = 0; i < 2; ++i) project.record({"a count 5", "b time 100", "c time 100"});
  const Json result = project.json("compare --fail-if misses:5%");
  CHECK(find(result["not_judged"], "::b")["reason"] == "has no misses");
  CHECK(result["rows"].size() == 3);
}

TEST_CASE("every warning reaches the Markdown, the job summary and JUnit") {
  Project project;
  project.record({"a time 100"});
  project.variables["GITHUB_STEP_SUMMARY"] = project.path("summary");
  const std::string gate = "compare --fail-if 5% --if-no-baseline pass --accept typo --format ";
  for (const std::string& text : {project.benched(gate + "markdown").out,
                                  project.benched(gate + "junit").out, project.read("summary")})
    CHECK_THAT(text, has("no baseline, so nothing is judged") && has("the accepted glob"));
}

TEST_CASE("a threshold that cannot fail is an error in every gate", "[slow]") {
  Repository project;
  for (int i = 0; i < 6; ++i) {
    project.commit_time(100);
    project.record({"a time 100"});
  }
  const Strings gates{"compare", "changes", "ab HEAD~1"};
  for (const std::string& gate : gates) {
    CHECK_THAT(project.benched(gate + " --fail-if 5", 2).err, has("write 5%"));
    CHECK_THAT(project.benched(gate + " --fail-if 5s").out, has("; nothing is slower"));
  }
  project.write("benched.toml", project.read("benched.toml") +
                                    "\n[[gate.rules]]\nbenchmark = '*prase*'\nfail_if = "
                                    "['1%']\n[[gate.rules]]\nbenchmark = '*'\nfail_if = ['5%']");
  for (const std::string& gate : gates) {
    CHECK_THAT(project.benched(gate, 2).err, has("'*prase*' matches no benchmark"));
  }
  project.benched("ab HEAD~1 -k a");
}

TEST_CASE("a geometric mean leaves negative values out") {
  Project project;
  project.write("old.json", R"({"score": -10})");
  project.write("new.json", R"({"score": -20})");
  CHECK(project.json("compare old.json new.json --metric score")["geometric_mean"].empty());
}

}  // namespace benched::test
