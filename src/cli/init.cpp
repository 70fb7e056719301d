#include "benched/setup/init.h"

#include "benched/base/unicode.h"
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
               {"--force", "", "Replace what is there", &force_}}},
             common_.group_without_format()}};
  }

  std::vector<Error> run(Console& console) override {
    const InitRequest request{parsed("--ci", ci_, parse_enum<CiService>), force_};
    if (common_.results_dir)
      console.warn("--results-dir is not written to the config; set results_dir there");
    const InitResult result = init_project(common_.config(), request, console);
    std::string text;
    for (const fs::path& file : result.written)
      text += fmt::format("Wrote {}\n", printable(os::display_path(file)));
    text += "\nNext:\n";
    for (const std::string& step : result.next_steps) text += list_item(step, console.terminal());
    console.print(text);
    return {};
  }

 private:
  CommonOptions common_;
  Text ci_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<InitCommand>(); }

}  // namespace benched::cli
