#include "benched/workflow/explain.h"

#include "benched/measure/callgrind.h"
#include "benched/os/interrupt.h"
#include "benched/os/output_file.h"
#include "benched/render/html.h"
#include "command_options.h"
#include "explain_command.h"
#include "options.h"

namespace benched::cli {
namespace {

enum class ExplanationFormat { terminal, json, html };
constexpr auto names_of(ExplanationFormat /*unused*/) {
  return std::array{"terminal", "json", "html"};
}

std::string explanation_as(const Explanation& explanation, ExplanationFormat format,
                           const os::Terminal& terminal) {
  if (format == ExplanationFormat::html) return render_explanation_page(explanation);
  return format == ExplanationFormat::json ? render_explanation_json(explanation)
                                           : render_explanation(explanation, terminal);
}

class ExplainCommand final : public Command {
 public:
  Usage own_usage() override {
    return {
        "explain",
        "Show which functions a change of speed is in",
        "benched explain main --benchmark '*BM_parse*'\n\n"
        "The sides are those of `ab`. One executable or folder, or no side, gives a plain\n"
        "profile. --benchmark_* flags, and everything after --, go to the executables.",
        {{"Options",
          {{"BASE", " ", "The old side", &base_},
           {"HEAD", " ", "The new side (the working tree)", &head_},
           {"-o,--output", "FILE", "Write that format here; X.html has a flame graph", &output_},
           {"--profiles", "DIR", "Save the counts here, for KCachegrind", &profiles_},
           {"--budget", "TIME", "For timing and sampling each benchmark (2s)", &budget_},
           {"--no-count", "", "Give only times, even if Valgrind is installed", &is_uncounted_},
           suite_.timeout_option(),
           {"--since-pin", "", "Compare your own build with the pinned one", &is_pinned_},
           variants_.option(),
           cache_.option(),
           {"--fetch", "", "Fetch missing history if the clone is shallow", &fetch_}}},
         suite_.benchmarks.group(),
         commands_.group(),
         common_.group("terminal (the default), json or html", all_names<ExplanationFormat>())},
        &suite_.forwarded};
  }

  std::vector<Error> run(Console& console) override {
    if (output_ == "-") output_.reset();
    const std::string extension = fs::path(output_.value_or("")).extension();
    const ExplanationFormat format =
        parsed("--format", common_.format_name, parse_enum<ExplanationFormat>)
            .value_or(find_enum<ExplanationFormat>(extension.empty() ? "" : extension.substr(1))
                          .value_or(ExplanationFormat::terminal));
    if (format == ExplanationFormat::html) require_html_support();
    if (base_ == "") throw input_error("a side is empty; is a variable unset?");
    if (profiles_ && is_uncounted_) throw input_error("--profiles saves counts; drop --no-count");
    if (profiles_ && !find_valgrind()) throw input_error("--profiles: {}", valgrind_advice);
    Config config = common_.config();
    commands_.apply(config);
    cache_.apply(config);
    if (is_pinned_ && base_) throw input_error("--since-pin names both sides already");
    SidesRequest sides{
        .base = base_.value_or(""), .head = head_, .fetch = fetch_, .is_pinned = is_pinned_};
    variants_.apply(config, sides);
    const OutputGuard guard(config, {base_.value_or(""), head_.value_or("")});
    if (output_ && os::is_folder(*output_))
      throw input_error("--output: {} is a folder; name a file", *output_);
    if (output_) guard.check(*output_);

    os::catch_interrupts();
    FinishedExplanation finished = explain(
        config,
        {.sides = sides,
         .suite = suite_.request(),
         .budget_seconds = parsed("--budget", budget_, parse_duration),
         .counts = is_uncounted_ ? std::optional(false) : std::nullopt},
        format == ExplanationFormat::html ? Disassembling::yes : Disassembling::no, console);
    const Explanation& explanation = finished.explanation;
    if (explanation.benchmarks.empty()) return std::move(finished.failures);
    console.print(explanation_as(explanation, output_ ? ExplanationFormat::terminal : format,
                                 console.terminal()));
    if (output_) {
      os::create_folders(fs::absolute(*output_).parent_path());
      os::write_output(*output_, explanation_as(explanation, format, {}));
      console.note("wrote " + *output_);
    }
    if (profiles_) save_profiles(explanation, *profiles_, guard, console);
    return std::move(finished.failures);
  }

 private:
  CommonOptions common_;
  SuiteOptions suite_;
  CommandOptions commands_;
  CacheOptions cache_;
  VariantOptions variants_;
  Text base_;
  Text head_;
  Text output_;
  Text profiles_;
  Text budget_;
  bool is_uncounted_ = false;
  bool fetch_ = false;
  bool is_pinned_ = false;
};

Strings values_of(const Option& option) {
  if (const auto* many = std::get_if<Strings*>(&option.target)) return **many;
  const auto* one = std::get_if<Text*>(&option.target);
  return one != nullptr && **one ? Strings{(*one)->value_or("")} : Strings();
}

}  // namespace

std::string explain_command_for(const Strings& sides, const std::vector<Row>& rows,
                                const Usage& usage, const Config& config) {
  constexpr std::size_t most_ids = 5;
  Strings ids;
  for (const Row& row : rows) {
    if (!row.functions.empty() && !contains(ids, row.id) && ids.size() < most_ids)
      ids.push_back(row.id);
  }
  if (ids.empty()) return {};
  Strings words{"benched", "explain"};
  std::ranges::copy(sides, std::back_inserter(words));
  for (const std::string& id : ids) words.insert(words.end(), {"--benchmark", id});
  Strings repeated{"--config", "--cache-dir", "--timeout", "--variant"};
  for (const Option& option : CommandOptions().group().options) repeated.push_back(option.names);
  for (const Option& option : usage.options()) {
    const std::string name = option.names.substr(option.names.find(',') + 1);
    if (!contains(repeated, name)) continue;
    for (const std::string& value : values_of(option)) words.insert(words.end(), {name, value});
  }
  if (!usage.forwarded->empty()) words.emplace_back("--");
  std::ranges::copy(*usage.forwarded, std::back_inserter(words));
  return config.secrets().mask(os::masked_command(words, {}));
}

std::unique_ptr<Command> explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace benched::cli
