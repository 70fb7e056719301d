#pragma once

#include "benched/measure/suite.h"
#include "benched/plugins/plugins.h"

/// Calls the plugins around each program that is measured.
namespace benched {

/// Sees to it that each program that had `before_benchmark` gets `after_benchmark`, whatever
/// happens.
class BenchmarkHooks {
 public:
  BenchmarkHooks(Plugins& plugins, std::string side) : plugins_(&plugins), side_(std::move(side)) {}
  BenchmarkHooks(const BenchmarkHooks&) = delete;
  BenchmarkHooks& operator=(const BenchmarkHooks&) = delete;
  ~BenchmarkHooks();

  [[nodiscard]] bool are_wanted() const;
  /// Both call `before_benchmark`, and apply the plugins' changes to the arguments and variables.
  void begin(const std::string& name, const fs::path& file, Strings& arguments,
             os::Variables& variables);
  void begin(const std::string& kind, const std::string& name, Strings& words,
             os::Variables& declared);

  void end(const std::string& name, const ProgramEnd& end);
  void end(const Suite& suite);

 private:
  Plugins* plugins_;
  std::string side_;
  std::vector<HookedProgram> open_;
};

}  // namespace benched
