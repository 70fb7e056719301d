#include "gate_options.h"

#include "benched/os/output_file.h"
#include "benched/render/comparison_text.h"
#include "benched/render/json_text.h"
#include "benched/render/junit.h"
#include "benched/render/markdown.h"
#include "benched/store/output_guard.h"

namespace benched::cli {
namespace {

std::string render_as(const Comparison& comparison, Detail detail, ComparisonFormat format,
                      const os::Terminal& terminal) {
  switch (format) {
    case ComparisonFormat::json:
      return render_json(comparison);
    case ComparisonFormat::markdown:
      return render_markdown(comparison, detail);
    case ComparisonFormat::junit:
      return render_junit(comparison);
    case ComparisonFormat::terminal:
      break;
  }
  return render_comparison(comparison, detail, terminal);
}

ComparisonFormat format_by_extension(const fs::path& file) {
  if (file.extension() == ".json") return ComparisonFormat::json;
  if (file.extension() == ".md") return ComparisonFormat::markdown;
  return file.extension() == ".xml" ? ComparisonFormat::junit : ComparisonFormat::terminal;
}

}  // namespace

OptionGroup GateOptions::group(const std::vector<Option>& own) {
  OptionGroup result{
      "Gate",
      {{"--metric", "METRIC", "What to show: [MEASURE.]STAT or MEASURE (median)",
        &unparsed.metrics},
       {"--fail-if", "THRESHOLD", "Fail over this: median:10%, peak_memory:5MiB; may repeat",
        &unparsed.fail_if},
       {"--confidence", "LEVEL", "Confidence level, for the whole suite (0.99)", &confidence},
       {"--fail-inconclusive", "", "Also fail where an interval reaches past the threshold",
        &unparsed.fail_inconclusive},
       {"--accept", "GLOB", "Allow these benchmarks to be slower; may repeat", &unparsed.accept},
       {"--if-undecided", "ACTION", "When noise hides the answer: fail (the default) or pass",
        &if_undecided, all_names<GateAction>()},
       {"--allow-mismatch", "", "Compare across subjects, machines, toolchains and flags",
        &unparsed.allow_mismatch},
       allow_missing_option()}};
  result.options.insert(result.options.end(), own.begin(), own.end());
  return result;
}

Option GateOptions::allow_missing_option() {
  return {"--allow-missing", "", "Pass even if head lacks a measure, executable or most benchmarks",
          &unparsed.allow_missing};
}

GateFlags GateOptions::flags() const {
  GateFlags result = unparsed;
  result.confidence = parsed("--confidence", confidence, parse_confidence);
  result.if_no_baseline =
      parsed("--if-no-baseline", if_no_baseline, parse_enum<GateAction>).value_or(GateAction::fail);
  result.if_undecided = parsed("--if-undecided", if_undecided, parse_enum<GateAction>);
  return result;
}

OptionGroup ReportOptions::group() {
  OptionGroup result = is_of_comparison
                           ? common.group("terminal (the default), json, markdown or junit",
                                          all_names<ComparisonFormat>())
                           : common.group("terminal (the default), json or markdown",
                                          {"terminal", "json", "markdown"});
  result.options.insert(result.options.begin() + 1,
                        {"-o,--output", "FILE",
                         "Write that format here, and the table to stdout; may repeat", &outputs});
  if (is_of_comparison)
    result.options.insert(result.options.begin() + 2,
                          {"--all", "", "Show every row of a long table", &shows_all});
  return result;
}

ComparisonFormat ReportOptions::format(const std::string& output) const {
  return parsed("--format", common.format_name, parse_enum<ComparisonFormat>)
      .value_or(format_by_extension(output));
}

void ReportOptions::check(const std::vector<Text>& sides) {
  std::erase(outputs, "-");
  const auto check_format = [&](const std::string& output) {
    if (format(output) == ComparisonFormat::junit && !is_of_comparison)
      throw input_error("--format: this command has no junit; use terminal, json or markdown");
  };
  check_format("");
  Strings inputs;
  for (const Text& side : sides) inputs.push_back(side.value_or(""));
  for (const std::string& output : outputs) {
    check_format(output);
    if (os::is_folder(output)) throw input_error("--output: {} is a folder; name a file", output);
    OutputGuard(common.config(), inputs).check(output);
    os::create_folders(fs::absolute(output).parent_path());
    // After an early error, a CI job must not publish the report of the one before.
    if (fs::is_regular_file(fs::symlink_status(output))) os::write_output(output, "");
  }
}

std::vector<Error> ReportOptions::deliver(const Comparison& comparison, Console& console) const {
  return deliver(std::bind_front(render_as, std::cref(comparison),
                                 shows_all ? Detail::every_row : Detail::digest),
                 comparison.gate, console);
}

std::vector<Error> ReportOptions::deliver(const Render& render, const GateOutcome& gate,
                                          Console& console) const {
  for (const std::string& note : gate.notes) console.note(note);
  for (const std::string& warning : gate.warnings) console.warn(warning);
  std::vector<Error> failures = gate.failures;
  const ComparisonFormat printed = outputs.empty() ? format() : ComparisonFormat::terminal;
  console.print(render(printed, console.terminal()));
  if (printed != ComparisonFormat::terminal && gate.is_gate) console.note(gate.summary());
  try {
    for (const std::string& output : outputs) os::write_output(output, render(format(output), {}));
  } catch (const Error& error) {
    failures.push_back(error);
  }
  try {
    if (const auto summary = os::variable("GITHUB_STEP_SUMMARY")) {
      os::append_file(*summary, "\n" + render(ComparisonFormat::markdown, {}));
    }
  } catch (const Error& error) {
    console.warn(fmt::format("no job summary: {}", error.what()));
  }
  return failures;
}

}  // namespace benched::cli
