// Valgrind runs a program on a made-up CPU, one thread at a time, and for fewer iterations than a
// timed run has. Each of those can make it do other work. So its count is held against samples of
// the native run: the code that takes the time there must have been counted, at a rate that a CPU
// can reach, and further iterations must give the same average.
#include "count_checks.h"

#include <ranges>
#include <set>

#include "benched/formats/symbols.h"
#include "benched/model/metric.h"

namespace benched {
namespace {

using Kind = Doubt::Kind;
using os::InstructionKind;

/// The share of the time or of the instructions that may be unaccounted for.
constexpr double stray_share = 0.1;
/// Fewer samples than this cannot establish a share.
constexpr std::size_t fewest_samples = 10;
constexpr double average_tolerance = 0.02;
/// What starting and stopping the timer may add to a pass.
constexpr double timer_instructions = 500;
/// No CPU is that fast.
constexpr double most_instructions_a_second = 5e10;

constexpr const char* spinning =
    "its threads spin while they wait, for as long as Valgrind lets them; gate its time instead";

/// Callgrind starts within the timed loop's function, and may take that for a part of another file.
/// So only the addresses are compared.
using Executed = std::set<std::uint64_t>;

bool has_run_within(const Executed& executed, std::uint64_t first, std::uint64_t last) {
  const auto found = executed.lower_bound(first);
  return found != executed.end() && *found <= last;
}

/// The innermost place on the sample's stack that did not run under Callgrind, or null. Libraries
/// are skipped, since they choose among versions of `memcpy` and the like by the CPU.
const CodeAddress* uncounted_place(const Sample& sample, const Executed& executed,
                                   os::CodeFiles& files) {
  constexpr std::uint64_t longest_call = 7;
  bool is_innermost = true;
  for (const CodeAddress& place : sample.stack | std::views::reverse) {
    const auto& [object, address] = place;
    if (object.empty() || is_library_object(object) || !files[object].is_in_text(address)) continue;
    // A caller that never got control back within the loop was entered before counting began.
    const os::Symbol* symbol = files[object].symbol_at(address);
    const bool must_have_run =
        std::exchange(is_innermost, false) ||
        (symbol != nullptr &&
         has_run_within(executed, symbol->start, symbol->start + symbol->size - 1));
    const std::uint64_t reach = &place == &sample.stack.back() ? 0 : longest_call - 1;
    if (must_have_run && !has_run_within(executed, address - reach, address)) return &place;
  }
  return nullptr;
}

std::string name_of_function(const CodeAddress& place, os::CodeFiles& files) {
  const os::Symbol* symbol = files[place.first].symbol_at(place.second);
  Profile unused;
  return short_function_name(
      add_function(unused, symbol != nullptr ? symbol->name : "", place.first));
}

std::optional<Doubt> find_uncounted_code(const Tally& tally, const NativeRun& native,
                                         double running_seconds, os::CodeFiles& files) {
  Executed executed;
  for (const auto& [place, count] : tally.executed) executed.insert(place.second);
  std::map<std::string, double> by_function;
  double seconds = 0;
  std::size_t count = 0;
  bool has_avx512 = false;
  for (const Sample& sample : native.samples) {
    const CodeAddress* place =
        sample.running_seconds > 0 ? uncounted_place(sample, executed, files) : nullptr;
    if (place == nullptr) continue;
    ++count;
    seconds += sample.running_seconds;
    by_function[name_of_function(*place, files)] += sample.running_seconds;
    has_avx512 |= place == &sample.stack.back() &&
                  files[place->first].kind_at(place->second) == InstructionKind::avx512;
  }
  if (count < fewest_samples || seconds < stray_share * running_seconds) return std::nullopt;
  const std::string& function =
      std::ranges::max_element(by_function, {}, [](const auto& one) { return one.second; })->first;
  if (has_avx512) {
    return Doubt{Kind::lasting,
                 fmt::format("on this CPU it picks AVX-512 code in {}, which Valgrind cannot run; "
                             "gate its time instead",
                             function)};
  }
  return Doubt{Kind::other_work,
               fmt::format("code in {} takes its time, and did not run under Valgrind, as when it "
                           "depends on the CPU or on contention; gate its time instead",
                           function)};
}

/// The share of the longest pass's instructions that are of that kind.
double share_of(InstructionKind kind, const Tally& tally, const NativeRun& native,
                os::CodeFiles& files) {
  const auto own = std::ranges::find(native.samples, false, &Sample::is_of_helper);
  const std::string loop_file = own != native.samples.end() ? own->stack.front().first : "";
  double sum = 0;
  for (const auto& [place, count] : tally.executed) {
    if (count > tally.all_instructions / 1000 &&
        files[place.first.starts_with('/') ? place.first : loop_file].kind_at(place.second) == kind)
      sum += count;
  }
  return sum / std::max(tally.all_instructions, 1.0);
}

bool is_slower_later(const Tally& tally, const NativeRun& native) {
  const auto beyond = native.cpu_seconds.upper_bound(tally.most_iterations);
  return beyond != native.cpu_seconds.begin() && beyond != native.cpu_seconds.end() &&
         native.cpu_seconds.rbegin()->second > 2 * std::prev(beyond)->second;
}

}  // namespace

bool are_alike(double one, double other) {
  return std::abs(one - other) <= average_tolerance * std::max(one, other);
}

std::optional<Doubt> doubt_about(const Tally& tally, const NativeRun& native,
                                 os::CodeFiles& files) {
  double running_seconds = 0;
  for (const Sample& sample : native.samples) running_seconds += sample.running_seconds;
  std::optional<Doubt> uncounted = find_uncounted_code(tally, native, running_seconds, files);
  if (uncounted && uncounted->kind == Kind::lasting) return uncounted;
  if (share_of(InstructionKind::repeated_byte, tally, native, files) > stray_share) {
    return Doubt{Kind::lasting,
                 "it fills or copies memory with one instruction, which Valgrind counts for each "
                 "byte; gate its time instead"};
  }
  if (tally.has_threads) {
    const bool is_impossible = native.samples.size() >= fewest_samples &&
                               tally.counts.at(instructions_measure) * native.iterations >
                                   most_instructions_a_second * running_seconds;
    // The loop around a spin hint has a few more instructions, so the hint's own limit is lower.
    if (is_impossible ||
        share_of(InstructionKind::spin_hint, tally, native, files) > stray_share / 5)
      return Doubt{Kind::lasting, spinning};
  }
  const double fixed_cost = timer_instructions * 10 / static_cast<double>(tally.most_iterations);
  if (!are_alike(tally.early_instructions, tally.late_instructions) &&
      std::abs(tally.early_instructions - tally.late_instructions) > fixed_cost) {
    return Doubt{Kind::unsteady,
                 "the average of its iterations depends on how many there are; fix their number "
                 "with `Iterations`, or gate its time instead"};
  }
  if (uncounted) return uncounted;
  return is_slower_later(tally, native) ? std::optional(Doubt{Kind::slower_later}) : std::nullopt;
}

std::string doubt_about(const std::vector<Tally>& samples) {
  const auto instructions = [](const Tally& one) { return one.counts.at(instructions_measure); };
  const double least = instructions(*std::ranges::min_element(samples, {}, instructions));
  const double most = instructions(*std::ranges::max_element(samples, {}, instructions));
  return samples.front().has_threads && most > (1 + 2 * stray_share) * least
             ? "its count depends on the order in which its threads run; gate its time instead"
             : "";
}

}  // namespace benched
