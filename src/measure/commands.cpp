#include "benched/measure/commands.h"

#include <algorithm>
#include <set>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/unicode.h"
#include "benched/formats/benchmark_name.h"
#include "benched/measure/command_harness.h"
#include "benched/model/spellings.h"
#include "placeholders.h"

namespace benched {
namespace {

constexpr std::size_t most_combinations = 10'000;

/// The last parameter changes fastest.
std::vector<Parameters> combinations_of(const CommandConfig& command) {
  std::vector<Parameters> all(1);
  for (const auto& [key, choices] : command.parameters) {
    if (all.size() * choices.size() > most_combinations) {
      throw input_error("the command '{}' has more than {} combinations of parameters",
                        command.name, most_combinations);
    }
    std::vector<Value> values;
    for (const CommandConfig::Choice& choice : choices)
      std::visit([&](const auto& held) { values.emplace_back(held); }, choice);
    all = combine(all, key, values);
  }
  return all;
}

void warn_of_unused_parameters(const CommandConfig& command, Sink& sink) {
  std::string texts = join({join(command.words, " "), command.working_directory, command.results,
                            join(command.setup.words, " "), command.setup.script,
                            join(command.teardown.words, " "), command.teardown.script},
                           " ");
  for (const auto& [name, value] : command.env) texts += " " + value;
  for (const auto& [key, choices] : command.parameters) {
    if (fill_in(texts, {{key, ""}}) != texts) continue;
    sink.warn(
        fmt::format("the command '{0}' does not use its parameter {1}; write {{{1}}} where it goes",
                    command.name, key));
  }
}

Measurement benchmark_of(const CommandConfig& command, const Parameters& parameters) {
  const std::string name = valid_utf8(command.name + spell_parameters(parameters));
  Measurement benchmark{fmt::format("{}::{}", command_group, name), name, valid_utf8(command.name),
                        command_group, parameters};
  benchmark.executable = executable_name(command);
  return benchmark;
}

std::optional<os::Process> step_of(const CommandConfig::Step& step, const os::Process& setting,
                                   const Parameters& parameters) {
  if (!step.script.empty())
    return os::with_words(setting, {"/bin/sh", "-c", fill_in_script(step.script, parameters)});
  if (step.words.empty()) return std::nullopt;
  return os::with_words(setting, fill_in_words(step.words, parameters));
}

Invocation invocation_of(const CommandConfig& command, const Measurement& benchmark,
                         os::Process setting, const BuiltCheckout* built,
                         const std::shared_ptr<FoundResults>& found) {
  const Parameters& parameters = benchmark.parameters;
  const fs::path folder = setting.working_directory =
      fill_in(command.working_directory, parameters);
  for (const auto& [name, value] : command.env)
    setting.variables[name] = fill_in(value, parameters);
  if (built != nullptr) built->redirect(setting.variables);
  std::vector<fs::path> places;
  for (const fs::path& start : {command.home, folder}) {
    const fs::path place = (start / fill_in(command.results, parameters)).lexically_normal();
    if (!command.results.empty() && !contains(places, place)) places.push_back(place);
  }
  Invocation invocation{
      .benchmark = benchmark,
      .process = os::with_words(setting, fill_in_words(command.words, parameters)),
      .teardown = step_of(command.teardown, setting, parameters),
      .warmups_left = command.warmup,
      .results = {places, folder, found}};
  if (built != nullptr) built->prefer_own_libraries(invocation.process);
  // A server that the setup starts lives until the round's last step has ended.
  invocation.process.keeps_descendants = invocation.teardown.has_value();
  setting.keeps_descendants = true;
  invocation.setup = step_of(command.setup, setting, parameters);
  return invocation;
}

/// A command has a toolchain where all its combinations start one program.
void describe_program(Target& target, const std::vector<Invocation>& invocations,
                      Toolchains& toolchains) {
  std::set<fs::path> programs;
  for (const Invocation& invocation : invocations)
    programs.insert(invocation.process.arguments.front());
  if (programs.size() != 1 || !programs.begin()->is_absolute() ||
      !os::is_executable_file(*programs.begin()))
    return;
  target.file = *programs.begin();
  target.facts = toolchains.describe(target.file);
  target.process = invocations.front().process;
}

}  // namespace

std::string executable_name(const CommandConfig& command) {
  return valid_utf8(fmt::format("{}::{}", command_group, command.name));
}

std::vector<Target> plan_commands(const std::vector<CommandConfig>& commands, const Config& config,
                                  const TargetOverrides& overrides, const std::string& log_suffix,
                                  Toolchains& toolchains, Sink& sink) {
  const auto found = std::make_shared<FoundResults>();
  os::Process setting{.output = os::Output::transcript};
  for (const auto& [name, value] : config.env) setting.variables[name] = value;
  setting.variables.erase(results_variable);
  std::vector<Target> targets;
  std::set<std::string> ids;
  for (const CommandConfig& command : commands) {
    warn_of_unused_parameters(command, sink);
    setting.timeout_seconds =
        overrides.timeout_seconds.value_or(command.timeout.value_or(default_timeout_seconds));
    Target& target = targets.emplace_back(Target{.is_command = true});
    std::vector<Invocation> invocations;
    for (const Parameters& parameters : combinations_of(command)) {
      const Measurement benchmark = benchmark_of(command, parameters);
      if (!ids.insert(benchmark.id).second) {
        throw input_error(
            "two commands would be {}; give each its own name, and each parameter different values",
            benchmark.id);
      }
      Invocation& invocation = invocations.emplace_back(
          invocation_of(command, benchmark, setting, overrides.built, found));
      invocation.process.wrapper = launcher_words(config);
      invocation.log = config.project_cache() / "logs" /
                       fmt::format("{}-{}{}.log", valid_utf8(slug_of(benchmark.name).substr(0, 60)),
                                   sha256(benchmark.id).substr(0, 6), log_suffix);
    }
    describe_program(target, invocations, toolchains);
    target.harness = command_harness(std::move(invocations));
    target.facts.name = executable_name(command);
    target.facts.path = os::relative_if_within(target.file, config.root);
  }
  return targets;
}

}  // namespace benched
