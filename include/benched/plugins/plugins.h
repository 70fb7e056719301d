#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/base/error.h"
#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/model/json.h"
#include "benched/os/process.h"

/// Runs the user's hook programs before and after the steps of a run.
namespace benched {

inline constexpr int plugin_protocol = 1;

/// An executable or a command, as the benchmark hooks see it.
struct HookedProgram {
  /// "executable", "command" or "experiment"
  std::string kind;
  std::string name;
  std::string program;
  Strings arguments;
  /// Only what is set on top of benched's own.
  os::Variables environment;
  /// "base" or "head" in a pair, and the run's name in an experiment.
  std::string side;
};

struct ProgramEnd {
  /// That of the first process that failed. Nothing where the work was given up.
  std::optional<int> exit_code;
  std::vector<Measurement> results;
  std::string error;
};

/// Calls the config's plugins, in the order of their names. The first to fail is kept in `failure`.
/// A hook that comes before the work also throws; after it, the work must be kept first.
class Plugins {
 public:
  Plugins(const Config& config, Sink& sink) : config_(&config), sink_(&sink) {}

  [[nodiscard]] bool has(Hook hook) const;
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

  void before_benchmark(HookedProgram& program);
  /// Also after a failure, since a plugin may have something to undo.
  void after_benchmark(const HookedProgram& program, const ProgramEnd& end);
  /// Leaves the run as it was when an answer is not a valid run.
  void enrich_run(Run& run);
  void after_store(const Run& run);
  /// Each of `runs` has a `run_id`. Returns the ids to keep.
  Strings before_report(Json runs);
  void after_report(const std::vector<fs::path>& files);

 private:
  /// `ask` makes the hook's own keys, and `take` gets each answer that is not empty.
  void call(Hook hook, const std::function<Json()>& ask,
            const std::function<void(const Json&)>& take);
  void call_afterwards(Hook hook, const std::function<Json()>& ask,
                       const std::function<void(const Json&)>& take = {});
  Json exchange(const std::string& name, const PluginConfig& plugin, const Json& message);

  const Config* config_;
  Sink* sink_;
  std::optional<Error> failure_;
};

}  // namespace benched
