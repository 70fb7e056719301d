#include "benched/setup/demo.h"

#include "options.h"

namespace benched::cli {
namespace {

class DemoCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"demo",
            "Make up a history, to see what a report looks like",
            "benched demo --output demo && benched serve demo --open",
            {{"Options",
              {{"-o,--output", "DIR", "For the report and its store (benched-demo)", &output_}}},
             common_.group_without_format()}};
  }

  std::vector<Error> run(Console& console) override {
    if (common_.results_dir)
      console.warn(
          "the demo has a store of its own, within --output; --results-dir is not touched");
    write_demo(output_.value_or("benched-demo"), console);
    return {};
  }

 private:
  CommonOptions common_;
  Text output_;
};

}  // namespace

std::unique_ptr<Command> demo_command() { return std::make_unique<DemoCommand>(); }

}  // namespace benched::cli
