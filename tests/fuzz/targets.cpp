#include "fuzz/targets.h"

#include <cmath>
#include <stdexcept>

#include "benched/analysis/policy.h"
#include "benched/analysis/threshold.h"
#include "benched/base/gzip.h"
#include "benched/base/units.h"
#include "benched/config/experiment.h"
#include "benched/config/shell_script.h"
#include "benched/forge/inert_markdown.h"
#include "benched/formats/benchmark_name.h"
#include "benched/formats/callgrind.h"
#include "benched/formats/catch2.h"
#include "benched/formats/result_file.h"
#include "benched/model/json.h"
#include "benched/os/file_changes.h"
#include "benched/os/git.h"
#include "benched/project/bazel.h"
#include "benched/project/cmake_listing.h"
#include "benched/project/cmake_tree.h"
#include "benched/query/selector.h"
#include "benched/render/report_json.h"
#include "benched/render/report_text.h"
#include "benched/render/svg.h"
#include "benched/store/document.h"
#include "benched/trend/builder.h"
#include "benched/trend/report_read.h"
#include "experiment/monitor_log.h"
#include "experiment/phases.h"
#include "setup/cmake_presets.h"
#include "store/archive.h"

namespace benched::test {
namespace {

void hold(bool holds, const char* property) {
  if (!holds) throw std::logic_error(std::string("it does not hold that ") + property);
}

Strings files_ending_in(const char* folder, const char* ending) {
  constexpr std::size_t largest_seed = 8000;
  Strings contents;
  for (const fs::path& file :
       os::files_below(fs::path(BENCHED_SOURCE_DIR) / folder,
                       [&](const auto& name) { return name.ends_with(ending); })) {
    if (fs::file_size(file) <= largest_seed) contents.push_back(os::read_file(file));
  }
  return contents;
}

/// For the readers that take a path.
fs::path file_with(const char* name, const std::string& content) {
  static const os::TemporaryFolder folder;
  os::write_file(folder.path() / name, content);
  return folder.path() / name;
}

void check_results(const std::string& input, const char* file) {
  SilentSink sink;
  for (const Run& run : ResultReader(ReadOptions{}).read(input, file, sink)) {
    const std::string stored = document_text(run);
    try {
      hold(parse_run(stored).measurements.size() == run.measurements.size(),
           "a stored run keeps its measurements");
    } catch (const Error& error) {
      throw std::logic_error(std::string("what was read does not open again: ") + error.what());
    }
  }
}

Strings json_seeds() {
  Strings seeds = files_ending_in("tests/samples", ".json");
  seeds.emplace_back(R"({"a": {"latency": {"value": 1, "lower_value": 0.5, "upper_value": 2}}})");
  seeds.emplace_back(R"x({"results": [{"name": "a", "batch": 2, "median(elapsed)": 1,
      "measurements": [{"iterations": 3, "elapsed": 1}]}]})x");
  seeds.emplace_back(
      R"({"schema_version": 2, "results": [{"command": "a", "summary": {"time_wall_clock":
      {"mean": 1}}, "measurements": [{"time_wall_clock": {"value": 1}, "exit_code": 0}]}]})");
  seeds.emplace_back(R"([{"requests": 12, "errors": NaN}, {"requests": 1e3, "errors": 0}])");
  seeds.emplace_back(R"(window.BENCHMARK_DATA = {"entries": {"Suite": [{"commit": {"id": "abc"},
      "date": 1e12, "tool": "cargo", "benches": [{"name": "a", "value": 1, "range": "± 2", "unit": "ns/iter"}]}]}})");
  return seeds;
}

Strings csv_seeds() {
  Strings seeds = files_ending_in("tests/samples", ".csv");
  seeds.emplace_back("sep=;\r\nrate;\"size; total\"\r\n1,5;1.234,5\r\n\r\n2;3\r\n");
  seeds.emplace_back("title;name;batch;elapsed;error %\nmaps;find;4;1e-9;0.1\n");
  seeds.emplace_back("name,cost\na,1\nb,2\n");
  return seeds;
}

void check_name(const std::string& input) {
  const BenchmarkName name = parse_benchmark_name(input, std::nullopt);
  hold(respell_parameters(input, name.parameters, name.parameters) == input,
       "renaming no parameter changes no name");
  for (const auto& parameter : name.parameters)
    hold(std::ranges::count(name.parameters, parameter.first, &Parameters::value_type::first) == 1,
         "parameters have different names");
  hold(glob_match("*", input), "a star matches any name");
  parse_benchmark_name(input, 2);
}

void check_threshold(const std::string& input) {
  const Threshold threshold = parse_threshold(input, {}, {});
  hold(std::isfinite(threshold.amount) && threshold.amount >= 0, "a threshold can be exceeded");
}

void check_time(const std::string& input) {
  if (const auto time = parse_timestamp(input)) format_timestamp(*time);
  parse_since(input, Timestamp(std::chrono::years(56)));
  const double seconds = parse_duration(input);
  hold(std::isfinite(seconds) && seconds > 0, "a duration is a positive number");
  format_duration(seconds);
}

void check_selector(const std::string& input) {
  static SilentSink sink;
  static const Config config{.results = {.path = BENCHED_SOURCE_DIR "/tests/samples/store-v1"}};
  static RunReader reader(config);
  static History history(config, reader, {}, sink);
  Selector selector(history, {}, Purpose::gate, sink);
  const StoreEntry* head = selector.pick(input).entry;
  hold(head != nullptr, "a selector picks a run or says why not");
  selector.pick_base(input, history.load(*head));
}

void check_interpolation(const std::string& input) {
  const fs::path file = file_with("e.toml", R"(inputs.n = { type = "integer", default = 2 }
      vars = { list = ["a", "${n}"], text = "it's ${n}" }
      [[runs]]
      name = "a"
      )" + input);
  const auto value_of = [](const ExperimentInput& one) { return one.fallback.value_or(Scalar()); };
  for (const RunPlan& run : plan_experiment(read_experiment(file), {}, {value_of}).runs)
    hold(!run.measured.command.empty() && run.measured.rounds > 0, "a planned run can start");
}

Strings interpolation_seeds() {
  return {R"(command = "solve ${list} '${text}' $${x}")"
          "\nrounds = \"${n}\"\nvars.text = \"${n}${timestamp}\"\nwarmup.env.A = \"${text}\"",
          "command = [\"sh\", \"-c\", \"echo \\\"$(cat ${text})\\\" # ${n}\"]\n"
          "container = { image = \"a:${n}\", cpus = 0.5, shm_size = \"1GiB\", network = true }\n"
          "build = \"cat <<-END\\n${list}\\nEND\\necho $((${n} + 1)) '${n}'\""};
}

void check_archive(const std::string& input) {
  // Packed here too, since hardly any changed byte gets past a checksum.
  for (const std::string& bytes : {input, gzip(input) + gzip(input)}) {
    for (const Member& member : scan_archive(bytes).members)
      hold(member.offset + member.size <= bytes.size(), "a member lies within its archive");
  }
  hold(gunzip_member(gzip(input)) == input, "unpacking undoes packing");
  for (const Member& member : parse_index(gzip(input)).members)
    hold(parse_document_name(document_name(member.key)) == member.key, "a name keeps its key");
}

Strings archive_seeds() {
  Strings seeds = files_ending_in("tests/samples/store-v1", ".json");
  seeds.push_back(gzip(seeds.back()) + gzip(seeds.back()));
  for (std::string_view index : files_ending_in("tests/samples/store-v1", ".index"))
    seeds.push_back(take_gzip_member(index));
  return seeds;
}

void check_phases(const std::string& input) {
  for (const auto& [phase, windows] : parse_phases(input)) {
    for (const Window& window : windows) hold(window.seconds >= 0, "a phase ends after its start");
  }
}

Run sample_run() {
  SilentSink sink;
  return read_single_run(R"({"benchmarks": [
      {"name": "BM_a/8/rows:2", "real_time": 1, "time_unit": "ns", "rate": 5},
      {"name": "BM_b<int>/fast", "real_time": 2, "time_unit": "ns"}]})",
                         "run.json", sink);
}

void check_config(const std::string& input) {
  const Config config = load_config(file_with("benched.toml", input));
  make_policy(config, {}, nullptr);
  static const Run run = sample_run();
  hold(RunReader(config).apply(run).measurements.size() == 2, "aliases lose no benchmark");
}

Strings config_seeds() {
  return {R"(results_dir = "sftp://me@host:22/~/runs"
      commands = [{ name = "zip", command = "zip -{n} 'a b'", parameters.n = [1, 9], timeout = "5m" }]
      variants.gcc = { env.CXX = "g++", build.command = "make" }
      keep_builds = "1GiB"
      gate = { fail_if = "5%", confidence = 0.9, rules = [{ benchmark = "*", fail_if = [] }] })",
          R"(measures.rate = { better = "higher", unit = "MB/s" }
      aliases.benchmarks = { BM_a = "b::BM_c", "b::BM_c" = "t.py::test_c", "BM_b<int>" = "BM_b" }
      aliases.parameters = { arg0 = "size", rows = "height" })"};
}

void check_report(const std::string& input) {
  Report report = read_report(file_with("report.json", input));
  drop_unused(report);
  render_report(report, {});
  emit_charts(report, [](const std::string&, const std::string&) {});
  hold(read_report(file_with("report.json", report_json(report))).runs.size() == report.runs.size(),
       "a report that is written again keeps its runs");
}

Strings report_seeds() {
  ReportBuilder builder({});
  Run run = narrowed(sample_run(), {.globs = {"BM_b"}});
  for (int i = 0; i < 7; ++i) {
    summarize(
        run.measurements.front().measures[time_measure] = {"s", Better::lower, {i < 4 ? 1. : 2.}});
    builder.add(run, points_of(run));
  }
  return {report_json(std::move(builder).finish())};
}

void check_build_files(const std::string& input) {
  for (const Strings& call : cmake_calls(input, "project"))
    hold(!call.empty(), "a CMake call has an argument");
  file_with("CMakeCache.txt", "CMAKE_GENERATOR:INTERNAL=Ninja\n" + input);
  const fs::path folder = file_with("build.ninja", input).parent_path();
  std::ignore = CMakeTree(folder).build_of(folder / "bench");
  read_asv_config(file_with("asv.conf.json", input));
}

void check_bazel_answer(const std::string& input) {
  for (const std::string& label : bazel_benchmark_labels(input))
    hold(!has_substring(name_of_label(label), "/"), "a program's name is no path");
  read_bazel_actions(input, "/nowhere");
}

Strings bazel_seeds() {
  return {
      R"(<query><rule class="cc_binary" name="//a:b"><list name="deps"><label value="@c//:benchmark"/></list></rule></query>)",
      R"({"targets": [{"id": 1, "label": "//a:b"}], "actions": [{"targetId": 1, "mnemonic": "CppLink", "arguments": ["cc", "-o", "b"]}]})"};
}

Strings build_file_seeds() {
  return {"# A comment\nPROJECT (parser VERSION \"1.2\")\nCMAKE_BUILD_TYPE:STRING=Release\n",
          "build a$ b.o: CXX_COMPILER a.cpp\n  DEFINES = -DCMAKE_INTDIR=\\\"Debug\\\"\n"
          "  FLAGS = -O2\nbuild bench: CXX_LINKER a$ b.o\n",
          "{ // A comment\n\"project\": \"a\", /* , */ \"branches\": [\"main\",],}"};
}

void check_address(const std::string& input) {
  commit_url_of(input);
  hold(!has_substring(os::without_credentials("https://me:s3cret@" + input), "me:s3cret@"),
       "a remote loses its password");
  hold(!parse_location(input, "/project").path.empty(), "a store has a place");
}

void check_profile(const std::string& input) {
  const auto find = [](const CodeAddress& address) { return address.second % 2 == 0 ? "" : "a.c"; };
  for (const CallgrindDump& dump : read_callgrind(input, find)) write_callgrind(dump.profile, "a");
}

Strings profile_seeds() {
  return {
      "part: 1\ndesc: Trigger: Client Request: pass 1\npositions: instr line\nevents: Ir Dr\n"
      "ob=(1) /bench\nfl=(1) a.cpp\nfn=(1) _Z5parsev\n0x10 3 10 2\ncob=(2) /lib/libc.so.6\n"
      "cfi=(2) ???\ncfn=(2) malloc\ncalls=2 0x21 0\n0x14 4 50 1\nob=(2)\nfl=(2)\nfn=(2)\n0x21 0 50 "
      "1\n"
      "totals: 60 3\n"};
}

void check_test_cases(const std::string& input) {
  has_benchmark(input, "sort");
  for (const TestCase& one : read_test_cases(input)) has_benchmark(input, one.name);
}

Strings test_case_seeds() {
  return {
      "<?xml version=\"1.0\"?><MatchingTests><TestCase><Name>a, b</Name><SourceInfo>"
      "<File>a.cpp</File></SourceInfo></TestCase></MatchingTests>",
      "sort\t@a.cpp:3\n\"#tagged\"\t@b.cpp:9\n",
      "TEST_CASE(\"sort\", \"[a]\") { /* } */ f('}', R\"x(\")x\"); // }\n BENCHMARK(\"a\") {}; }"};
}

void check_presets(const std::string& input) {
  for (const Preset& preset : usable_presets(file_with("CMakePresets.json", input).parent_path()))
    std::ignore = preset.is_optimized();
}

Strings preset_seeds() {
  return {R"({"version": 4, "include": ["CMakePresets.json"], "configurePresets": [
      {"name": "base", "hidden": true, "binaryDir": "${sourceDir}/${presetName}", "generator": "Ninja",
       "cacheVariables": {"CMAKE_BUILD_TYPE": {"value": "Release"}, "A": true, "B": null}},
      {"name": "bench", "inherits": ["base", "bench"],
       "condition": {"type": "equals", "lhs": "${hostSystemName}", "rhs": "Linux"}}]})"};
}

void check_monitor_log(const std::string& input) {
  MonitorLog log;
  for (const std::string& line : split_lines(input)) log.add(line);
  hold(log.peak.value_or(0) >= 0, "a peak is a size");
}

void check_comment(const std::string& input) {
  constexpr std::size_t limit = 200;
  const std::string comment = inert_markdown(input, limit);
  hold(comment.size() < limit + 100, "a comment fits its limit");
  if (has_substring(input, "    ")) return;
  for (const char* markup : {"@", "://", "<a", "<img", "<!--", "\n/"})
    hold(!has_substring(comment, markup), "a comment has no mention, link, image or command");
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  using Input = const std::string&;
  static const std::vector<FuzzTarget> targets{
      {"json", [](Input input) { check_results(input, "results.json"); }, json_seeds},
      {"csv", [](Input input) { check_results(input, "results.csv"); }, csv_seeds},
      {"xml", [](Input input) { check_results(input, "results.xml"); },
       [] { return files_ending_in("tests/samples", ".xml"); }},
      {"names", check_name,
       [] {
         return Strings{"BM_sort<std::pair<int, float>>/fast/8/rows:2/rows:3/algo=radix",
                        "Fixture/BM_a/-1/min_time:0.5/repeats:3/real_time/threads:2"};
       }},
      {"thresholds", check_threshold,
       [] { return Strings{"median:5%", "peak_memory.max:10MiB", "1.5e-3", "a:b:5ms"}; }},
      {"times", check_time, [] { return Strings{"2026-01-05T10:00:00.5+01:00", "7d", "12h"}; }},
      {"selectors", check_selector,
       [] {
         return Strings{"latest", "previous", "id=4d09acaa", "branch=main", "merge-base:main"};
       }},
      {"interpolation", check_interpolation, interpolation_seeds},
      {"archives", check_archive, archive_seeds},
      {"config", check_config, config_seeds},
      {"reports", check_report, report_seeds},
      {"builds", check_build_files, build_file_seeds},
      {"bazel", check_bazel_answer, bazel_seeds},
      {"addresses", check_address,
       [] {
         return Strings{"s3://bucket/a/", "rclone::sftp:a", "git:runs", "ssh://git@host:22/a.git"};
       }},
      {"profiles", check_profile, profile_seeds},
      {"test-cases", check_test_cases, test_case_seeds},
      {"presets", check_presets, preset_seeds},
      {"monitor", check_monitor_log,
       [] {
         return Strings{
             "#start 10.5\n#sample 0.1 90 40 20 -1 95\nwarning\n#end 0.2 9 99 1 0.1 0\n"};
       }},
      {"comments", check_comment,
       [] {
         return Strings{"**Failed** @all <img src=a>\n/close\n| [a](https://b) | `c` |\n<details>",
                        "    code ```\n"};
       }},
      {"phases", check_phases, [] {
         return Strings{"start load 1 10.5\nstart load 2 10,5\nend load 2 11\nend load 1 12\n"};
       }}};
  return targets;
}

}  // namespace benched::test
