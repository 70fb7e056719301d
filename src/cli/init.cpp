#include "benched/setup/init.h"

#include "benched/base/unicode.h"
#include "benched/os/interrupt.h"
#include "options.h"

namespace benched::cli {
namespace {

class InitCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"init",
            "Write a benched.toml for this project, and a CI pipeline",
            "benched init --ci github",
            {{"Options",
              {{"--ci", "SERVICE", "github or gitlab; a config that exists is kept", &ci_,
                all_names<CiService>()},
               {"--from", "SOURCE",
                "Where jobs get benched: GIT_URL@COMMIT or URL.tar.gz#sha256=HASH", &from_},
               {"--force", "", "Overwrite existing files", &force_}}},
             common_.group_without_format()}};
  }

  std::vector<Error> run(Console& console) override {
    InitRequest request{parsed("--ci", ci_, parse_enum<CiService>), force_};
    if (from_ && !request.ci)
      throw input_error("--from is for a pipeline; add --ci github or --ci gitlab");
    if (request.ci) request.source = choose_source(console);
    if (common_.results_dir)
      console.warn("--results-dir is not written to the config; set results_dir there");
    os::catch_interrupts();
    const InitResult result = init_project(common_.config(), request, console);
    std::string text;
    for (const fs::path& file : result.written)
      text += fmt::format("Wrote {}\n", printable(os::display_path(file)));
    text += "\nNext:\n";
    for (const std::string& step : result.next_steps) text += list_item(step, console.terminal());
    if (!result.targets.empty())
      text += "\n" + paragraph(fmt::format("Found {}: {}",
                                           count_of(result.targets.size(), "benchmark target"),
                                           join_some(result.targets, 20)),
                               0, Style::plain, console.terminal());
    console.print(text);
    return {};
  }

 private:
  ProgramSource choose_source(Console& console) const {
    if (from_) return at_place("--from", [&] { return find_source(*from_, console); });
    if (const auto own = public_source(std::string(source_address()), console)) return *own;
    const std::string answer =
        Console::can_ask()
            ? trim(console.ask("Where do the jobs get benched? GIT_URL@COMMIT or URL.tar.gz: "))
            : "";
    if (!answer.empty()) return find_source(answer, console);
    console.warn(
        "this benched knows no public repository of its own, so the pipeline needs --from");
    return {};
  }

  CommonOptions common_;
  Text from_;
  Text ci_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<InitCommand>(); }

}  // namespace benched::cli
