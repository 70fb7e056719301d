#include "benched/measure/benchmark_hooks.h"

namespace benched {

BenchmarkHooks::~BenchmarkHooks() {
  for (const HookedProgram& program : open_)
    plugins_->after_benchmark(program, {.error = "benched stopped before it was measured"});
}

bool BenchmarkHooks::are_wanted() const {
  return plugins_->has(Hook::before_benchmark) || plugins_->has(Hook::after_benchmark);
}

void BenchmarkHooks::begin(const std::string& name, const fs::path& file, Strings& arguments,
                           os::Variables& variables) {
  Strings words = arguments;
  words.insert(words.begin(), file);
  os::Variables declared;
  std::ranges::set_difference(variables, os::inherited_variables(),
                              std::inserter(declared, declared.end()));
  begin("executable", name, words, declared);
  arguments.assign(words.begin() + 1, words.end());
  for (const auto& [key, value] : declared) variables[key] = value;
}

void BenchmarkHooks::begin(const std::string& kind, const std::string& name, Strings& words,
                           os::Variables& declared) {
  HookedProgram& program = open_.emplace_back(
      HookedProgram{kind, name, words.front(), {words.begin() + 1, words.end()}, declared, side_});
  plugins_->before_benchmark(program);
  words.resize(1);
  words.insert(words.end(), program.arguments.begin(), program.arguments.end());
  declared = program.environment;
}

void BenchmarkHooks::end(const std::string& name, const ProgramEnd& end) {
  const auto program = std::ranges::find(open_, name, &HookedProgram::name);
  if (program == open_.end()) return;
  plugins_->after_benchmark(*program, end);
  open_.erase(program);
}

void BenchmarkHooks::end(const Suite& suite) {
  if (open_.empty()) return;
  for (const Target& target : suite.targets) {
    ProgramEnd result{target.exit_code, measured_benchmarks({target}), target.problem};
    const auto failed = std::ranges::find_if(result.results, &Measurement::failed);
    if (failed != result.results.end()) result.error = failed->id + ": " + failed->message;
    end(target.facts.name, result);
  }
}

}  // namespace benched
