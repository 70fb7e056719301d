#include "benched/store/document.h"

#include <cmath>

#include "benched/model/json.h"
#include "benched/store/store.h"
#include "support/project.h"

namespace benched::test {
namespace {

Run unusual_run() {
  Run run;
  run.header.run_id = std::string(32, 'a');
  run.header.started_at = run.header.ended_at = Timestamp(std::chrono::seconds(1'800'000'000));
  run.header.origin = Origin::backfilled;
  run.header.subject.commit_date = Timestamp(std::chrono::seconds(1'700'000'000));
  run.header.batch = Batch{"nightly", 2, 4, 3};
  run.timelines = {{"g::n", "rss", "B", {0, 1}, {10, 20}}};
  run.measurements = {
      {.id = "g::n",
       .name = "n",
       .family = "n",
       .group = "g",
       .parameters =
           {{"z", std::monostate()}, {"b", true}, {"i", INT64_MAX}, {"f", 0.1}, {"s", "8"}},
       .measures = {
           {"m", {.samples = {1, NAN}, .stats = {{"median", 1}}, .bounds = Bounds{0.5, {}}}}}}};
  return run;
}

}  // namespace

TEST_CASE("a document keeps everything and fits the schema") {
  const std::string text = document_text(unusual_run());
  CHECK(document_text(parse_run(text)) == text);
  CHECK_THAT(text,
             has(R"("parameters":{"z":null,"b":true,"i":9223372036854775807,"f":0.1,"s":"8"})"));
  CHECK_THAT(text, has(R"("samples":[1.0,null])"));
  Json document = Json::parse(text);
  CHECK(schema_errors(document).empty());
  document["measurements"][0]["status"] = "fine";
  CHECK_THAT(schema_errors(document), has("status"));
}

TEST_CASE("nothing of a used run shows in the one that is read into its memory") {
  Run full = unusual_run();
  Measurement& first = full.measurements.front();
  first.label = "label";
  first.threads = 4;
  first.iterations = {1, 2};
  first.rechecks = {{"base"}};
  first.measures["a"] = first.measures["z"] = {"s", Better::lower, {1, 2, 3}, {{"min", 1}}};
  full.measurements.push_back({.id = "second"});
  Run bare = unusual_run();
  bare.measurements.front().parameters = {{"i", std::monostate()}};
  bare.measurements.front().measures = {{"a", {}}, {"b", {}}};
  for (const auto& [wanted, used] : {std::pair(bare, full), std::pair(full, bare)}) {
    const std::string text = document_text(wanted);
    CHECK(document_text(parse_run(text, Trust::check, used)) == text);
    // With its keys sorted, as `jq -S` leaves them.
    const std::string sorted = nlohmann::json::parse(text).dump();
    CHECK(nlohmann::json::parse(document_text(parse_run(sorted, Trust::check, used))).dump() ==
          sorted);
  }
}

TEST_CASE("a backfilled run is filed under its commit's date") {
  const os::TemporaryFolder folder;
  WarningCollector sink;
  Store store(folder.path(), sink);
  store.add(unusual_run());
  CHECK(os::visible_names(folder.path()) ==
        Strings{"2023-11-14T221320.000000Z_" + std::string(32, 'a') +
                "_ordinary_backfilled_success.json"});
  CHECK(format_minute(store.list().at(0).order_time) == "2023-11-14 22:13");
}

TEST_CASE("reading a header reads no measurement") {
  const os::TemporaryFolder folder;
  const std::string text = document_text(unusual_run());
  os::write_file(folder.path() / "run.json", text.substr(0, text.find("\"parameters\"")));
  WarningCollector sink;
  Store store(folder.path(), sink);
  const RunKey key = store.list().at(0);
  CHECK(store.header(key).run_id == std::string(32, 'a'));
  CHECK_THROWS_WITH(store.read(key), has("run.json") && has("not valid JSON"));
}

TEST_CASE("a document is refused by its fault") {
  const std::string text = document_text(unusual_run());
  const auto parse_with = [&](const char* from, const std::string& to) {
    return parse_run(replace_all(text, from, to));
  };
  CHECK_THROWS_WITH(parse_with("\"schema_version\":1", "\"schema_version\":2"),
                    has("upgrade benched"));
  CHECK_THROWS_WITH(parse_with("\"samples\":[1.0", "\"samples\":[\"1\""),
                    has("samples: it is not a number"));
  CHECK_THROWS_WITH(parse_with("\"run_id\"", "\"id\""), has("'run_id' is missing"));
  CHECK_THROWS_WITH(parse_with("[1.0", std::string(200, '[')), has("128 levels"));
}

}  // namespace benched::test
