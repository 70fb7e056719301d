#include "memory_readings.h"

#include <cmath>
#include <span>

#include "benched/base/units.h"

namespace benched {
namespace {

/// Hours of samples would make a run's document too large to read quickly.
constexpr std::size_t most_points = 2000;

using Bytes = std::optional<double>;

template <class Sample>
struct MemoryKind {
  const char* timeline;
  /// For its largest value. Null for none.
  const char* measure;
  /// Nothing for a sample that lacks it.
  Bytes (*read)(const Sample&);
};

/// Of neighbouring samples, the one that is highest in the first kind stands for all.
template <class Sample>
void add_kinds(std::span<const Sample> samples, const std::vector<MemoryKind<Sample>>& kinds,
               MeasuredStep& step) {
  const std::size_t stride = samples.size() / most_points + 1;
  for (const MemoryKind<Sample>& kind : kinds) {
    Timeline timeline{"", std::string("memory/") + kind.timeline, "B"};
    for (std::size_t first = 0; first < samples.size(); first += stride) {
      const Sample highest = std::ranges::max(
          samples.subspan(first, std::min(stride, samples.size() - first)), {}, kinds.front().read);
      const Bytes value = kind.read(highest);
      if (!value) continue;
      timeline.seconds.push_back(std::round(highest.seconds * 1000) / 1000);
      timeline.values.push_back(*value);
    }
    if (!timeline.values.empty()) step.timelines.push_back(std::move(timeline));
    Bytes most;
    for (const Sample& sample : samples) most = std::max(most, kind.read(sample));
    if (most && kind.measure != nullptr) step.peaks[kind.measure] = *most;
  }
}

}  // namespace

void add_memory_readings(const os::MemoryRecord& record, MeasuredStep& step) {
  using Moment = const os::MemorySample&;
  add_kinds<os::MemorySample>(
      record.samples,
      {{"total", nullptr, [](Moment one) -> Bytes { return one.total; }},
       {"anonymous", "peak_anonymous_memory",
        [](Moment one) -> Bytes { return one.total - one.file_backed; }},
       {"file", "peak_file_memory", [](Moment one) -> Bytes { return one.file_backed; }},
       {"cgroup_current", "cgroup_memory", [](Moment one) { return one.cgroup_current; }},
       {"cgroup_peak", "cgroup_peak_memory", [](Moment one) { return one.cgroup_peak; }}},
      step);
  step.peaks[peak_memory_measure] = record.peak;
}

void add_memory_readings(const MonitorLog& log, MeasuredStep& step) {
  using Moment = const ContainerSample&;
  add_kinds<ContainerSample>(log.samples,
                             {{"charge", nullptr, [](Moment one) -> Bytes { return one.charge; }},
                              {"anonymous_and_shared", "peak_anonymous_memory",
                               [](Moment one) -> Bytes { return one.anonymous_and_shared; }},
                              {"swap", "peak_swap", [](Moment one) { return one.swap; }}},
                             step);
  if (log.peak) step.peaks[peak_memory_measure] = *log.peak;
}

std::string memory_status(double seconds, double current, double peak) {
  return fmt::format("{}, {}, peak {}", format_duration(seconds), format_quantity(current, "B"),
                     format_quantity(peak, "B"));
}

}  // namespace benched
