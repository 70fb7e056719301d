#include "benched/measure/turns.h"

#include <algorithm>
#include <cmath>

#include "benched/formats/benchmark_name.h"
#include "benched/model/metric.h"
#include "benched/os/libraries.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

/// Halfway, in orders of magnitude, between any real value and one made with `closing_seconds`.
constexpr double largest_real_value = 0x1p150;

std::size_t logged(const turns::SideOfSlot& side) {
  return std::min<std::size_t>(side.pass_count, turns::most_passes);
}

/// Whether time off the CPU can be subtracted. A thread that never waits is off its CPU only while
/// something else has it. One that does wait may be waiting for the very process that took the CPU.
bool is_never_waiting(const turns::Slot& slot) {
  return std::ranges::all_of(slot.sides, [](const turns::SideOfSlot& side) {
    const auto waiting = std::ranges::count_if(std::span(side.passes).first(logged(side)),
                                               [](const auto& pass) { return pass.waits > 0; });
    return !side.has_helpers && 2 * static_cast<std::size_t>(waiting) <= logged(side);
  });
}

double last_value(const Measure& measure) {
  return measure.samples.empty() ? measure.stats.find("median").value_or(NAN)
                                 : measure.samples.back();
}

void set_value(Measure& measure, double value) {
  measure = {.unit = measure.unit, .better = measure.better, .samples = {value}};
  summarize(measure);
}

}  // namespace

/// The bytes of src/turns, which the build embeds.
std::string_view turns_library();

Turns::Turns(std::span<const TurnPlan> plans, const TurnRules& rules)
    : file_(""),
      memory_(file_, sizeof(turns::Table) + plans.size() * sizeof(turns::Slot)),
      table_(new(memory_.start()) turns::Table) {
  table_->slot_count = static_cast<std::uint32_t>(plans.size());
  table_->leader = static_cast<std::uint32_t>(rules.leader);
  table_->is_together = rules.is_together;
  table_->heap_offset = rules.heap_offset;
  for (const int cpu : rules.cpus)
    table_->cpus.at(table_->cpu_count++) = static_cast<std::int16_t>(cpu);
  table_->memory_limit_bytes = rules.memory_limit_bytes;
  for (std::size_t next = 0; const TurnPlan& plan : plans) {
    turns::Slot& slot = *new (&table_->slots()[next++]) turns::Slot;
    for (std::size_t pass = 0; pass < plan.iterations.size(); ++pass)
      slot.iterations.at(pass) = plan.iterations[pass];
    slot.searched_seconds = plan.searched_seconds;
    slot.searches_tenfold = plan.searches_tenfold;
    slot.first_turn = static_cast<std::uint32_t>(plan.first_turn);
    slot.turns = static_cast<std::uint32_t>(plan.turns);
    slot.times_last_pass = plan.times_last_pass;
    slot.starts_at_once = plan.starts_at_once;
    slot.cpu_affinity = plan.cpu_affinity;
    for (const std::size_t side : {0, 1}) slot.sides.at(side).place = plan.places.at(side);
  }
}

void Turns::attach(Job& job, std::size_t side, const fs::path& results) {
  // A library in memory needs no folder that allows programs, and its path has no space.
  static const os::MemoryFile library(turns_library());
  os::Variables& variables = job.process.variables;
  os::preload(variables, library.path(), os::Position::last);
  variables[turns::table_variable] = file_.path();
  variables[turns::side_variable] = std::to_string(side);
  variables[turns::results_variable] = results;
  const auto own = static_cast<std::uint32_t>(side);
  job.poll = [this, own, poll = std::move(job.poll)] {
    JobProgress progress = poll();
    // Time spent waiting for the other side does not count toward the timeout.
    progress.has_advanced |= table_->is_together && !table_->has_turn(own);
    return progress;
  };
  job.read = [this, own, read = std::move(job.read)](JobResult& result) {
    table_->advance(own, turns::ended);
    read(result);
  };
}

double iterations_in(const turns::SideOfSlot& side, std::size_t pass) {
  return pass < logged(side) ? static_cast<double>(side.passes.at(pass).totals.iterations) : 0;
}

bool has_followed(const turns::SideOfSlot& side, const TurnPlan& plan, const Measurement& result) {
  const auto passes = std::span(side.passes).first(logged(side));
  if (passes.size() <= plan.first_turn || passes.size() < plan.iterations.size()) return false;
  for (std::size_t pass = 1; pass < plan.iterations.size(); ++pass) {
    // A loop in batches may run more.
    if (passes[pass].totals.iterations < plan.iterations[pass] * result.threads) return false;
  }
  return result.iterations.empty() || std::ranges::any_of(passes, [&](const turns::Pass& pass) {
           return pass.totals.iterations == result.iterations.back();
         });
}

PassTimes times_of_pass(const turns::Slot& slot, std::size_t pass, bool is_manual) {
  const bool knows_absence = is_never_waiting(slot);
  PassTimes times;
  for (const std::size_t side : {0, 1}) {
    if (pass >= logged(slot.sides.at(side))) continue;
    const turns::Pass& own = slot.sides.at(side).passes.at(pass);
    const auto& [iterations, real, cpu, manual] = own.totals;
    const double absent = knows_absence && own.waits == 0 ? own.absent_seconds : 0;
    // The absence may have been during a pause, where it cost nothing.
    const double present = std::max(real - std::max(absent, 0.0), std::min(real, cpu));
    const auto count = static_cast<double>(iterations);
    const double time = times.time.at(side) = (is_manual ? manual : present) / count;
    times.cpu_time.at(side) = cpu / count;
    times.cost = std::max({times.cost, time < largest_real_value ? time : 0,
                           (own.loop_seconds - absent) * own.threads / count});
  }
  return times;
}

PassTimes times_of_round(const turns::Slot& slot, const TurnPlan& plan, bool is_manual) {
  std::size_t end = plan.first_turn + plan.turns;
  for (const turns::SideOfSlot& side : slot.sides) {
    if (side.place < 0) continue;
    // With a MemoryManager, Google Benchmark adds shorter passes, which are not turns.
    std::size_t alike = plan.first_turn;
    while (alike < std::min(end, logged(side)) &&
           side.passes.at(alike).totals.iterations ==
               side.passes.at(plan.first_turn).totals.iterations)
      ++alike;
    end = alike;
  }
  std::vector<std::array<double, 2>> times;
  std::vector<std::array<double, 2>> cpu_times;
  double cost = INFINITY;
  for (std::size_t pass = plan.first_turn; pass < end; ++pass) {
    const PassTimes turn = times_of_pass(slot, pass, is_manual);
    times.push_back(turn.time);
    cpu_times.push_back(turn.cpu_time);
    cost = std::min(cost, turn.cost);
  }
  return {stats::median_pair(times), stats::median_pair(cpu_times), cost};
}

void set_round_times(Measurement& result, const turns::SideOfSlot& passes, double time,
                     double cpu_time) {
  const Strings modifiers = parse_benchmark_name(result.name, result.threads).modifiers;
  const bool is_manual = contains(modifiers, "manual_time");
  const turns::Totals& last = passes.passes.at(logged(passes) - 1).totals;
  const auto iterations =
      static_cast<double>(result.iterations.empty() ? last.iterations : result.iterations.back());
  const double rated_seconds =
      iterations * (is_manual || contains(modifiers, "real_time") ? time : cpu_time);
  // Some releases divide a time by the number of threads. Comparing what this one reported with the
  // last pass's total tells whether it does.
  const auto as_reported = [&](double own, double reported, double of_last_pass) {
    const bool is_divided = reported * iterations * 1.5 < of_last_pass;
    return is_divided ? own / static_cast<double>(result.threads) : own;
  };
  for (auto& [name, measure] : result.measures) {
    const double value = last_value(measure);
    if (name == time_measure) {
      set_value(measure,
                as_reported(time, value, is_manual ? last.manual_seconds : last.real_seconds));
    } else if (name == cpu_time_measure) {
      set_value(measure, as_reported(cpu_time, value, last.cpu_seconds));
    } else if (last.real_seconds > largest_real_value && value != 0 &&
               std::abs(value) < 1 / largest_real_value) {
      set_value(measure, value * turns::closing_seconds / rated_seconds);
    } else if (last.real_seconds > largest_real_value && std::abs(value) > largest_real_value) {
      set_value(measure, value / turns::closing_seconds * rated_seconds);
    }
  }
}

}  // namespace benched
