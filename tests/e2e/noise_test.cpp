#include "support/project.h"

namespace benched::test {

TEST_CASE("earlier runs tell a change from noise") {
  Project project;
  for (const int time : {100, 106, 95, 103, 97, 105, 94, 100}) {
    project.record({fmt::format("noisy time {}", time), "steady time 100"});
  }
  project.record({"noisy time 108", "steady time 107"}, "--no-recheck");
  const Json plain = project.json("compare --fail-if 5%", 1);
  CHECK(verdicts(plain) == "noisy regressed!, steady regressed!");
  CHECK(plain["rows"][0]["evidence"] == "history");
  CHECK(plain["rows"][0]["interval"][0] < 1);
  CHECK(count(project.benched("compare").out, "within noise") == 1);
  CHECK(verdicts(project.json("compare --fail-if 5% --significant", 1)) ==
        "steady regressed!, noisy inconclusive");
  project.write("benched.toml", "[gate]\nfail_if = ['5%']\nsignificant = true\nconfidence = 0.95");
  project.benched("compare --accept steady", 6);
  project.benched("compare --accept steady --if-undecided pass");
  project.benched("compare --accept steady --fail-inconclusive", 1);
}

TEST_CASE(
    "without earlier runs the samples are weaker evidence and without those the plain rule holds") {
  Project project;
  project.record({"a time 100"});
  project.record({"a time 110"}, "--no-recheck");
  const Result single = project.benched("compare --fail-if 5% --significant --format json", 1);
  CHECK_THAT(single.err, has("too little data"));
  CHECK(single.json()["rows"][0]["interval"].is_null());

  project.record({"a jitter 1000"}, "--rounds 5");
  project.record({"a jitter 1100"}, "--rounds 5 --no-recheck");
  CHECK_THAT(project.benched("compare --fail-if 5% --significant", 1).out, has("weaker evidence"));
}

}  // namespace benched::test
