// The samples of other tools, each against the values that its source dictates.
#include "benched/formats/result_file.h"
#include "benched/model/metric.h"
#include "support/checks.h"

namespace benched::test {
namespace {

constexpr const char* first_commit = "3b3942847684d3fd524eecd876cdc4564ddbb8c5";

std::vector<Run> read_all(const fs::path& file, const ReadOptions& options = {}) {
  WarningCollector sink;
  return ResultReader(options).read(os::read_file(file), file, sink);
}

Run read_first(const std::string& name) { return read_all(sample(name)).at(0); }

Run parse(const std::string& text) {
  WarningCollector sink;
  return read_single_run(text, "file", sink);
}

const Measurement& named(const Run& run, const std::string& id) {
  const auto found = std::ranges::find(run.measurements, id, &Measurement::id);
  INFO(id);
  REQUIRE(found != run.measurements.end());
  return *found;
}

double value(const Measurement& measurement, const std::string& metric = "median") {
  return read_metric(measurement, parse_metric(metric)).value_or(Reading{-1}).value;
}

std::size_t samples(const Measurement& measurement) {
  return measurement.measures.at("time").samples.size();
}

}  // namespace

TEST_CASE("samples: pytest-benchmark") {
  const std::map<std::string, std::vector<double>> medians{
      {"saved",
       {1.3866500000858651e-05, 7.173750020683656e-07, 7.11000012643126e-07, 5.536337499734145e-05,
        6.968462500367423e-05, 6.848099997114332e-06, 3.014999947481556e-07,
        8.238199995957984e-06}},
      {"saved-with-data",
       {1.2333200004377431e-05, 7.097499974406674e-07, 8.976250001069275e-07,
        4.8441749996186445e-05, 6.147837500236619e-05, 5.677399997239263e-06, 3.033999973922619e-07,
        7.601200002227415e-06}},
      {"report",
       {1.339989998996316e-05, 6.897500099967147e-07, 8.526249928308971e-07, 5.2600374999656196e-05,
        6.808324999951765e-05, 5.848600005720073e-06, 2.875000063795596e-07,
        7.672399999592016e-06}}};
  const auto sort = [](std::int64_t size, bool reverse) {
    return Parameters{{"size", size}, {"reverse", reverse}};
  };
  const std::vector<std::pair<std::string, Parameters>> tests{
      {"test_sum", {}},
      {"test_sort[100-False]", sort(100, false)},
      {"test_sort[100-True]", sort(100, true)},
      {"test_sort[10000-False]", sort(10000, false)},
      {"test_sort[10000-True]", sort(10000, true)},
      {"TestText::test_split[comma]", {{"sep", ", "}}},
      {"TestText::test_split[a-b/c]", {{"sep", "a-b/c"}}},
      {"TestText::test_split[None]", {{"sep", Value()}}}};
  for (const auto& [file, expected] : medians) {
    const Run run = read_first("pytest-benchmark/" + file + ".json");
    CHECK(run.header.subject.revision == first_commit);
    CHECK(run.header.subject.branch == "main");
    CHECK(run.header.machine.id == "host-a");
    CHECK(run.measurements.size() == tests.size());
    for (std::size_t i = 0; i < tests.size(); ++i) {
      const Measurement& found = named(run, "tests/test_perf.py::" + tests[i].first);
      const bool is_sort = found.family == "test_sort";
      CHECK(value(found) == near(expected[i]));
      CHECK(found.parameters == tests[i].second);
      CHECK(found.group == (is_sort ? "sort" : ""));
      CHECK(found.repetitions == (is_sort ? 6 : 5));
      CHECK(std::ssize(found.measures.at("time").samples) ==
            (file == "saved" ? 0 : found.repetitions));
    }
  }
}

TEST_CASE("samples: asv") {
  struct Commit {
    std::string hash;
    std::string date;
    std::size_t samples;
    double memory;
    std::vector<double> times;
  };
  const Strings ids{"Partial.time_mode/mode=ok",
                    "Sort.time_sort/size:100/order=asc",
                    "Sort.time_sort/size:100/order=desc",
                    "Sort.time_sort/size:10000/order=asc",
                    "Sort.time_sort/size:10000/order=desc",
                    "time_sum"};
  for (const Commit& commit :
       {Commit{first_commit,
               "2025-03-01 12:00",
               5,
               74006528,
               {1.1128546881134096e-06, 7.7297964936669e-07, 8.225749961300006e-07,
                5.100402816898283e-05, 6.238079532184797e-05, 1.3681860564582017e-05}},
        Commit{"f998b58bb65fe5b85492824b6dba5ce2d28f40e0",
               "2025-03-02 12:00",
               0,
               73687040,
               {9.011946463151806e-07, 8.189905166170791e-07, 5.48856665178461e-07,
                6.09624983167812e-05, 5.1074677273018924e-05, 8.080794139761638e-06}}}) {
    const Run run = read_first("asv/results/host-a/" + commit.hash.substr(0, 8) +
                               "-existing-py_home_dev_project_venv_bin_python.json");
    CHECK(run.header.subject.revision == commit.hash);
    CHECK(format_minute(run.header.subject.commit_date.value_or(Timestamp{})) == commit.date);
    CHECK(run.measurements.size() == 11);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      CHECK(value(named(run, "bench." + ids[i])) == near(commit.times[i]));
      CHECK(samples(named(run, "bench." + ids[i])) == commit.samples);
    }
    CHECK(named(run, "bench." + ids[1]).parameters == Parameters{{"size", 100}, {"order", "asc"}});
    CHECK(value(named(run, "bench.peakmem_buffer"), "peak_memory") == commit.memory);
    CHECK(value(named(run, "bench.track_items"), "items") == 42);
    CHECK(named(run, "bench.Partial.time_mode/mode=skipped").status == MeasurementStatus::skipped);
    CHECK(named(run, "bench.Partial.time_mode/mode=failed").failed());
    CHECK(named(run, "bench.time_broken").failed());
  }
}

TEST_CASE("asv version 1 has bare numbers and objects") {
  const Run run =
      parse(R"({"version": 1, "commit_hash": "abc", "date": 1500000000000, "python": "3.6",
      "params": {"machine": "old"}, "requirements": {}, "results": {"a.time_bare": 0.5, "a.time_failed": null,
      "a.time_skipped": NaN, "a.time_grid": {"result": [1.0, null], "params": [["1", "'x'"]],
      "stats": [{"ci_99": [0.9, 1.2], "repeat": 10, "number": 3}, null]}}})");
  CHECK(value(named(run, "a.time_bare")) == 0.5);
  CHECK(named(run, "a.time_failed").failed());
  CHECK(named(run, "a.time_skipped").status == MeasurementStatus::skipped);
  CHECK(named(run, "a.time_grid/1").measures.at("time").bounds.value_or(Bounds{}).upper == 1.2);
  CHECK(named(run, "a.time_grid/x").failed());
  CHECK(format_minute(run.header.started_at) == "2017-07-14 02:40");
}

TEST_CASE("samples: Catch2") {
  const Run run = read_first("catch2/report.xml");
  for (const auto& [id, mean, deviation] :
       {std::tuple("Fibonacci::fib 10", 1339.42, 4115.57),
        {"Fibonacci::fib 20", 46681.1, 5389.38},
        {"Containers::vector<int>/fill 100", 238.51, 54.763},
        {"Containers::vector<int>/fill 10000", 10663, 392.71}}) {
    CHECK(value(named(run, id), "mean") == near(mean * 1e-9));
    CHECK(value(named(run, id)) == near(mean * 1e-9));
    CHECK(named(run, id).measures.at("time").stats.find("stddev").value_or(NAN) ==
          near(deviation * 1e-9));
    CHECK(named(run, id).repetitions == 20);
  }
  CHECK(named(run, "Broken::throws").failed());
  CHECK(named(run, "Broken::throws").message == "fails on purpose");
  CHECK_THAT(join(run.header.provenance.notes, ""), has("no median"));
}

TEST_CASE("samples: Python benched") {
  std::vector<Run> runs = read_all(sample("python-benched/results/archive.json.gz"));
  runs.push_back(read_all(os::expand_glob(sample("python-benched/results/host-a/*")).at(0)).at(0));
  const std::map<std::string, std::array<double, 3>> expected{
      {"29f3a94c", {1.0426000017105253e-07, 1.2223499879837618e-05, 34258944}},
      {"ef729899", {8.932999890021165e-08, 8.90299997990951e-06, 34516992}},
      {"46296631", {1.4762000091650407e-07, 1.2392999906296609e-05, 33832960}}};
  REQUIRE(runs.size() == 3);
  for (const Run& run : runs) {
    const std::array<double, 3>& values = expected.at(run.header.short_id());
    REQUIRE(run.measurements.size() == 2);
    for (const Measurement& found : run.measurements) {
      CHECK(value(found) == near(found.parameter("size") == Value(10) ? values[0] : values[1]));
      CHECK(value(found, "peak_memory") == values[2]);
    }
  }
}

TEST_CASE("samples: hyperfine") {
  const Run scan = read_first("hyperfine/scan.json");
  for (const auto& [step, median] :
       {std::pair(1, 0.011768161), {2, 0.023884839}, {3, 0.031816384}}) {
    const Measurement& found = named(scan, fmt::format("sleep 0.0{}", step));
    CHECK(value(found) == near(median));
    CHECK(samples(found) == 5);
    CHECK(found.parameters == Parameters{{"ms", step}});
  }
  const Run two = read_first("hyperfine/named.json");
  CHECK(value(named(two, "quick")) == near(0.0009531515));
  CHECK(samples(named(two, "quick")) == 4);
  CHECK(value(named(two, "failing")) == near(0.000872572));
  CHECK(named(two, "failing").failed());
  const Run single = read_first("hyperfine/single-run.json");
  CHECK(value(single.measurements.at(0)) == near(0.011623111));
  CHECK(samples(single.measurements.at(0)) == 1);
}

TEST_CASE("BMF has built-in measures and bounds and exemptions and limits") {
  const Run run =
      parse(R"({"Parse Big": {"Latency": {"value": 88, "lower_value": 80, "upper_value": 90},
      "throughput": {"value": 5}, "Build Time": {"value": 3}}, "parse-big": {"file-size": {"value": 7}},
      "noisy-bencher-ignore": {"latency": {"value": 1}}})");
  REQUIRE(run.measurements.size() == 2);
  const Measurement& big = named(run, "Parse Big");
  CHECK(value(big) == near(88e-9));
  CHECK(big.measures.at("time").bounds.value_or(Bounds{}).lower.value_or(0) == near(80e-9));
  CHECK(big.measures.at("throughput").better == Better::higher);
  CHECK(big.measures.at("build-time").unit == "s");
  CHECK(big.measures.at("file-size").unit == "B");
  CHECK(named(run, "noisy").exempt);
  const auto with_lengths = [](std::size_t benchmark, std::size_t measure) {
    return parse(fmt::format(R"({{"{}": {{"{}": {{"value": 1}}}}}})", std::string(benchmark, 'b'),
                             std::string(measure, 'm')));
  };
  CHECK(with_lengths(1024, 64).measurements.at(0).id.size() == 1024);
  CHECK_THROWS_WITH(with_lengths(1025, 64), has("1024"));
  CHECK_THROWS_WITH(with_lengths(1, 65), has("64"));
  CHECK_THROWS_WITH(parse(R"({"a": {"latency": {"value": "fast"}}})"),
                    has("file") && has("latency"));
}

TEST_CASE("a flat table reads the same however it was saved") {
  const std::string text = GENERATE(
      as<std::string>(), "speed,size\n1.5,1200\n2.5,1400\n",
      "\xEF\xBB\xBFspeed,size\r\n1.5,1200\r\n\r\n,\r\n2.5,1400", "speed;size\n1,5;1200\n2,5;1400\n",
      "Nightly results\n\nspeed,size\n1.5,1200\n2.5,1400\n",
      "Nightly, March;\nspeed;size\n1,5;1200\n2,5;1400\n", "speed\tsize\n1.5\t1200\n2.5\t1400\n",
      "\"speed\", \"size\"\n\"1.5\", \"1200\"\n\"2.5\", \"1400\"\n",
      "sep=;\nspeed;size\n1,5;1200\n2,5;1400\n",
      R"([{"speed": 1.5, "size": 1200}, {"speed": 2.5, "size": 1400}])");
  INFO(text);
  const Measurement found = parse(text).measurements.at(0);
  CHECK(found.measures.size() == 2);
  CHECK(found.measures.at("speed").samples == std::vector{1.5, 2.5});
  CHECK(found.measures.at("size").samples == std::vector<double>{1200, 1400});
}

TEST_CASE("Google Benchmark's CSV keeps its date and machine with any line end") {
  const std::string text = os::read_file(sample("google-benchmark/csv-counters-1.9.5.csv"));
  const Run saved = parse(replace_all(text, "\n", GENERATE("\r", "\r\n")));
  CHECK(saved.header.started_at == parse_timestamp("2026-12-25T16:34:55Z"));
  CHECK(saved.header.machine.fingerprint == parse(text).header.machine.fingerprint);
}

TEST_CASE("a flat file that could mean two things or nothing is refused with its place") {
  CHECK_THROWS_WITH(parse("// nightly\n{\"speed\": 1}\n"), has("JSON starts on line 2"));
  CHECK_THROWS_WITH(parse("speed,size\n1,5,1200\n"), has("line 2") && has("comma"));
  CHECK_THROWS_WITH(parse("speed;size\n1,200;3\n"), has("line 2") && has("1,200"));
  CHECK_THROWS_WITH(parse("speed,size\n1,NaN\n"), has("'size'") && has("finite"));
  CHECK_THROWS_WITH(parse("speed,speed\n1,2\n"), has("twice"));
  CHECK_THROWS_WITH(parse("1,2\n3,4\n"), has("names"));
  for (const char* bad : {"NaN", "Infinity", "null", "true", "\"fast\"", "[1]", "1e999"}) {
    CHECK_THROWS_WITH(parse(fmt::format(R"({{"speed": {}}})", bad)), has("file") && has("speed"));
  }
}

}  // namespace benched::test
