#include "benched/base/unicode.h"
#include "benched/render/json_text.h"
#include "command_options.h"

namespace benched::cli {
namespace {

class ListCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"list",
            "List the benchmarks that `run` would measure",
            "benched list --benchmark 'BM_parse*'",
            {{"Options", {suite_.paths_option(), suite_.timeout_option()}},
             suite_.benchmarks.group(),
             commands_.group(),
             common_.group()},
            &suite_.forwarded};
  }

  std::vector<Error> run(Console& console) override {
    const Format format = common_.format();
    Config config = common_.config();
    commands_.apply(config);
    Toolchains toolchains;
    os::Launcher launcher;
    const Suite suite = load_suite(config, suite_.request(), toolchains, launcher, console);
    std::string lines;
    for (const Measurement& benchmark : suite.benchmarks()) lines += printable(benchmark.id) + "\n";
    console.print(format == Format::json ? render_json(suite.benchmarks()) : lines);
    std::vector<Error> failures;
    for (const std::string& problem : suite.problems)
      failures.emplace_back(ErrorKind::benchmark, problem);
    return failures;
  }

 private:
  CommonOptions common_;
  SuiteOptions suite_;
  CommandOptions commands_;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace benched::cli
