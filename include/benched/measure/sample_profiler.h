#pragma once

#include "benched/measure/sampler.h"
#include "benched/os/code_file.h"

namespace benched {

/// Makes profiles of samples, and remembers what it has looked up.
class SampleProfiler {
 public:
  /// Adds `factor` times the sample's time.
  void add(Profile& profile, const Sample& sample, double factor);

 private:
  struct Frame {
    std::string name;
    /// Without any cost.
    Function function;
    std::int64_t line = 0;
    std::string text;
  };

  const std::vector<Frame>& frames_at(const CodeAddress& address);

  os::CodeFiles files_;
  std::map<CodeAddress, std::vector<Frame>> frames_;
};

}  // namespace benched
