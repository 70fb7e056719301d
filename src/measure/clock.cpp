#include "benched/measure/instrument.h"

namespace benched {
namespace {

void add_sample(Measurement& measurement, const char* name, double value) {
  Measure& measure = measurement.measures[name] = blank_measure(name);
  measure.samples = {value};
  summarize(measure);
}

}  // namespace

void Clock::measure(JobResult& result) const {
  std::vector<Measurement>& measurements = result.output.measurements;
  if (measurements.empty() || result.scope == ProcessScope::shared) return;
  const os::Outcome& outcome = result.outcome;
  const auto memory = static_cast<double>(outcome.peak_memory_bytes);
  if (result.scope == ProcessScope::one_benchmark) {
    for (Measurement& one : measurements) {
      if (one.repetitions > 0) add_sample(one, peak_memory_measure, memory);
    }
    return;
  }
  // The first is the command itself. Any others are parts that it reported, with their own
  // measures.
  Measurement& whole = measurements.front();
  add_sample(whole, time_measure, outcome.wall_seconds);
  add_sample(whole, cpu_time_measure, outcome.cpu_seconds);
  add_sample(whole, peak_memory_measure, memory);
  whole.repetitions = 1;
  whole.iterations = {1};
}

}  // namespace benched
