#pragma once

#include "benched/measure/instrument.h"

/// The instrument for time and peak memory. Where a harness times its benchmarks itself, those
/// times are kept.
namespace benched {

class Clock final : public Instrument {
 public:
  void attach(os::Process& /*process*/) const override {}
  void measure(JobResult& result) const override;
};

}  // namespace benched
