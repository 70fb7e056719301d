#pragma once

#include "benched/measure/instrument.h"

/// The instrument for time and peak memory. Where a harness times its benchmarks itself, those
/// times are kept.
namespace benched {

class Clock final : public Instrument {
 public:
  /// `cpu` is the only one that the process may run on.
  explicit Clock(std::optional<int> cpu = std::nullopt) : cpu_(cpu) {}

  void attach(os::Process& process) const override { process.cpu = cpu_; }
  void measure(JobResult& result) const override;

 private:
  std::optional<int> cpu_;
};

}  // namespace benched
