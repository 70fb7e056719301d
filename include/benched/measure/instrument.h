#pragma once

#include "benched/measure/job.h"

/// An instrument turns one job into measures, whichever harness the job is from.
namespace benched {

class Instrument {
 public:
  Instrument() = default;
  Instrument(const Instrument&) = delete;
  Instrument& operator=(const Instrument&) = delete;
  virtual ~Instrument() = default;

  /// Changes how the measured process is started. Its setup and teardown stay as they are.
  virtual void attach(os::Process& process) const = 0;
  /// Adds its measures to the results that the harness has read.
  virtual void measure(JobResult& result) const = 0;
};

/// For time and peak memory. Where a harness times its benchmarks itself, those times are kept.
class Clock final : public Instrument {
 public:
  void attach(os::Process& /*process*/) const override {}
  void measure(JobResult& result) const override;
};

}  // namespace benched
