// The gate of `ab`, whole or in shards, and `bisect` never pass by accident.
#include "support/repository.h"

namespace benched::test {

TEST_CASE("ab fails when nothing was compared, also in shards") {
  Project project;
  for (const std::string part : {"", "--shard 1/2", "--shard 2/2"}) {
    project.write("benched.toml", "gate.fail_if = '5%'");
    CHECK_THAT(project.benched(project.two_builds({"a"}, {"b"}) + part + " --allow-missing", 2).err,
               has("compared"));
    project.write("benched.toml", "gate.rules = [{ benchmark = 'typo', fail_if = '5%' }]");
    CHECK_THAT(project.benched(project.two_builds({"a"}, {"a time 200"}) + part, 2).err,
               has(part.empty() ? "'typo' matches no benchmark" : "a threshold applies to"));
  }
}

TEST_CASE("ab notices a measure that head lost, and one that nothing has") {
  Project project;
  const std::string ab = project.two_builds({"a rate 5", "b rate 5"}, {"a rate 5", "b"});
  CHECK_THAT(project.benched(ab + "--fail-if items_per_second:5%", 3).err,
             has("items_per_second of bench::b"));
  CHECK_THAT(project.benched(ab + "--fail-if items_per_second:5% --allow-missing").out,
             has("1 benchmark judged"));
  CHECK_THAT(project.benched(ab + "--fail-if medain:5%", 2).err, has("did you mean 'median'"));
}

TEST_CASE("a batch that was measured without a gate is judged by the config's") {
  Project project;
  const std::string ab = project.two_builds({"a", "b", "c"}, {"a time 200", "b", "c"});
  for (const char* shard : {"1/2", "2/2"}) project.benched(ab + "--batch q --shard " + shard);
  project.benched("compare --batch q");
  project.write("benched.toml", "gate.fail_if = '5%'");
  project.benched("compare --batch q", 1);
}

TEST_CASE("a batch with an unreadable shard or a lost executable does not pass") {
  Project project;
  const auto record_shards = [&](const std::string& batch) {
    project.record({"a", "b", "c"}, "--shard 1/2 --batch " + batch);
    project.record({"a", "b", "c"}, "--shard 2/2 --batch " + batch);
  };
  project.script({"o"}, "build/other");
  record_shards("old");
  project.shell("rm build/other");
  record_shards("new");
  CHECK_THAT(project.benched("compare --batch new --fail-if 5%", 3).err,
             has("the executable other"));
  project.shell("echo { > $(ls .benched/results/* | tail -n 1)");
  project.benched("compare --batch new --fail-if 5% --allow-missing", 2);
}

TEST_CASE("bisect does not say 'no commit' of what it could not judge") {
  Repository project;
  const auto commit = [&](const char* steps) {
    project.write("a.steps", steps);
    return project.commit("Work");
  };
  project.write("benched.toml",
                project.read("benched.toml") + "\n[measures.misses]\nbetter = 'lower'");
  const std::string none = commit("a count 0\nb count 1\n");
  commit("a count 900\nb count 1\n");
  CHECK_THAT(project.benched("bisect --metric misses " + none).out, has("misses: 0 to 900"));
  CHECK_THAT(project.benched("bisect --metric medain " + none, 2).err, has("did you mean"));
  const std::string broken = commit("a error\nb\n");
  const std::string mended = commit("a time 500\nb\n");
  CHECK_THAT(project.benched("bisect " + broken).err,
             has("not compared: bench::a") && has("error in base"));
  commit("a error\nb\n");
  project.benched("bisect " + mended, 4);
  commit("c\n");
  CHECK_THAT(project.benched("bisect " + mended, 3).err, has("head is missing 2 of"));
}

TEST_CASE("the scheduler gives its time to a benchmark that is gated under its alias") {
  Project project;
  project.write("benched.toml", R"(
[aliases.benchmarks]
"bench::old" = "bench::new"
[[gate.rules]]
benchmark = "bench::new*"
fail_if = ["median:5%"])");
  const Json result = project.json(project.two_builds({"old jitter 100"}, {"old jitter 200"}), 1);
  CHECK(verdicts(result) == "new regressed!");
}

}  // namespace benched::test
