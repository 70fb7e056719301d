#include "benched/measure/callgrind.h"

#include <sstream>

#include "benched/base/units.h"
#include "benched/formats/callgrind.h"
#include "benched/formats/symbols.h"
#include "benched/model/metric.h"
#include "benched/os/binary.h"
#include "benched/os/code_file.h"
#include "benched/os/libraries.h"

namespace benched {
namespace {

/// Raise this whenever the same build would get another count. That starts a new series.
constexpr int counting_method = 2;

/// Fixes what the C library would otherwise choose by the CPU. It also keeps the library from
/// filling and copying large blocks with one instruction, which Valgrind counts once for each byte.
/// Without the last comma of the first list, glibc 2.36 reads on into random bytes after it.
constexpr const char* library_settings =
    "glibc.cpu.hwcaps=-ERMS,-FSRM,-RTM,:glibc.cpu.x86_rep_stosb_threshold=0x7fffffffffff:"
    "glibc.cpu.x86_rep_movsb_threshold=0x7fffffffffff:"
    "glibc.cpu.x86_non_temporal_threshold=0x600000:"
    "glibc.cpu.x86_shared_cache_size=0x800000:glibc.cpu.x86_data_cache_size=0x8000";

/// A dump that the probe asked for, as in `benched;pass 7 1 0 0 0;1 3 4096;x86-64 AVX2,
/// glibc 2.36`.
struct Mark {
  bool is_of_probe = false;
  /// Both are 0 for a whole process.
  std::size_t slot = 0;
  std::size_t pass = 0;
  bool has_threads = false;
  bool has_children = false;
  bool has_other_costs = false;
  std::string platform;
  Tally::Counts counts;
  std::map<CodeAddress, double> executed;
  Profile profile;
};

Mark mark_of(CallgrindDump dump) {
  auto& events = dump.events;
  Mark mark{.counts = {{instructions_measure, events["Ir"]}},
            .executed = std::move(dump.executed),
            .profile = std::move(dump.profile)};
  if (events.contains("Bcm")) {
    // Misses of code are left out, since they follow from where the linker puts it.
    mark.counts.insert({{l1_misses_measure, events["D1mr"] + events["D1mw"]},
                        {cache_misses_measure, events["DLmr"] + events["DLmw"]},
                        {branch_misses_measure, events["Bcm"] + events["Bim"]}});
  }
  const Strings parts = split(dump.label, ';');
  if (parts.size() != 4 || parts[0] != "benched") return mark;
  mark.is_of_probe = true;
  mark.platform = fmt::format("{}, method {}", parts[3], counting_method);
  std::string kind;
  std::istringstream(parts[1]) >> kind >> mark.slot >> mark.pass >> mark.has_threads >>
      mark.has_children >> mark.has_other_costs;
  if (std::istringstream allocations(parts[2]); allocations.get() == '1')
    allocations >> mark.counts[allocations_measure] >> mark.counts[allocated_bytes_measure];
  return mark;
}

Tally::Counts without_misses(Tally::Counts counts) {
  for (const char* name : {l1_misses_measure, cache_misses_measure, branch_misses_measure})
    counts.erase(name);
  return counts;
}

/// The sum over a command and all processes that it starts.
Tally tally_of_processes(const std::vector<Mark>& marks) {
  Tally tally;
  for (const Mark& mark : marks) {
    for (const auto& [name, count] : mark.counts) tally.counts[name] += count;
    if (mark.is_of_probe) tally.platform = mark.platform;
    tally.has_threads = tally.has_threads || mark.has_threads;
    tally.profile.add(mark.profile, 1);
    for (const auto& [address, count] : mark.executed) tally.executed[address] += count;
  }
  if (!marks.empty()) tally.all_instructions = tally.counts.at(instructions_measure);
  tally.first_pass = without_misses(tally.counts);
  tally.profile.prune();
  return tally;
}

/// The marks are of one benchmark's counted passes, in order.
Tally tally_of_loop(const std::vector<const Mark*>& marks, const turns::SideOfSlot& side) {
  if (marks.empty() || iterations_in(side, marks.back()->pass) == 0) return {};
  const Mark none;
  const Mark& first = *marks.front();
  const Mark& last = *marks.back();
  const auto iterations = [&](const Mark& mark) {
    return &mark == &none ? 0 : iterations_in(side, mark.pass);
  };
  const auto average = [&](const std::string& name, const Mark& shorter, const Mark& longer) {
    const double before = shorter.counts.contains(name) ? shorter.counts.at(name) : 0;
    return std::max(longer.counts.at(name) - before, 0.0) /
           std::max(iterations(longer) - iterations(shorter), 1.0);
  };
  const turns::Pass& longest = side.passes.at(last.pass);
  Tally tally{.first_pass = without_misses(first.counts),
              .fewest_iterations = std::llround(iterations(first)) / longest.threads,
              .most_iterations = longest.totals.iterations / longest.threads,
              .all_instructions = last.counts.at(instructions_measure),
              .executed = last.executed,
              .seconds = longest.loop_seconds,
              .has_threads = first.has_threads || last.has_threads || longest.threads > 1,
              .has_children = first.has_children || last.has_children,
              .has_other_costs = first.has_other_costs,
              .platform = first.platform,
              .profile = last.profile};
  if (tally.has_children) return tally;
  const Mark& start = marks.size() > 1 ? first : none;
  for (const auto& [name, count] : last.counts) tally.counts[name] = average(name, start, last);
  if (marks.size() > 1) {
    const Mark& middle = *marks[marks.size() - 2];
    tally.early_instructions =
        average(instructions_measure, marks.size() > 2 ? first : none, middle);
    tally.late_instructions = average(instructions_measure, middle, last);
  }
  tally.profile.add(start.profile, -1);
  tally.profile.divide(std::max(iterations(last) - iterations(start), 1.0));
  // How threads meet before and after the loop differs from pass to pass.
  tally.profile.prune(tally.has_threads ? tally.counts.at(instructions_measure) / 1000 : 0);
  return tally;
}

}  // namespace

/// The bytes of src/probe, which the build embeds.
std::string_view probe_library();

std::optional<fs::path> find_valgrind() { return os::find_program("valgrind"); }

std::string obstacle_to_counting(const Target& target) {
  if (!find_valgrind()) return valgrind_advice;
  if (!target.facts.harness.empty())
    return "benched cannot follow the timed loop of Catch2; gate its times instead";
  if (!target.facts.sanitizers.empty())
    return "Valgrind cannot run a program that has sanitizers; build it without -fsanitize";
  const auto binary = os::Binary::open(target.file);
  if (!target.is_command && binary && binary->interpreter().empty())
    return "benched cannot follow the timed loop of a program that has the C library linked in; "
           "link it without -static";
  return {};
}

bool can_count(os::Launcher& launcher) {
  const auto valgrind = find_valgrind();
  return valgrind && launcher
                         .run({.arguments = {*valgrind, "--tool=callgrind",
                                             "--callgrind-out-file=/dev/null", "/bin/true"},
                               .timeout_seconds = 60})
                         .succeeded();
}

Callgrind::Callgrind(Goal goal, int variation, ProcessScope scope)
    : goal_(goal), variation_(variation), is_whole_(scope == ProcessScope::whole) {
  os::write_file(folder_.path() / probe_name, probe_library());
  open_folder_ = os::open_folder(folder_.path());
}

void Callgrind::attach(os::Process& process) const {
  const std::string folder = replace_all(folder_.path().native(), "%", "%%");
  Strings words{find_valgrind().value_or("valgrind"), "--tool=callgrind", "--command-line-only=yes",
                "--vgdb=no", "--log-file=" + folder + "/log.%p",
                "--callgrind-out-file=" + folder + "/counts.%p", "--combine-dumps=yes",
                "--dump-instr=yes", "--compress-pos=no", "--demangle=no", "--separate-recs=1",
                // A thread that spins must let the others run.
                "--fair-sched=try", is_whole_ ? "--instr-atstart=yes" : "--instr-atstart=no"};
  if (is_whole_ || !os::Binary::open(process.arguments.front()))
    words.emplace_back("--trace-children=yes");
  if (goal_ == Goal::profile) words.emplace_back("--separate-callers=48");
  if (goal_ == Goal::misses) {
    words.insert(words.end(), {"--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64",
                               "--D1=32768,8,64", "--LL=8388608,16,64"});
  }
  std::ranges::move(words, std::back_inserter(process.wrapper));
  os::Variables& variables = process.variables;
  // The probe is named through a descriptor, since the loader would split a path that has a space.
  // The loader's work on the path is part of a command's count, so slashes pad it to a fixed
  // length.
  const std::string probe =
      fmt::format("{:/<32}{}", os::path_of(open_folder_).native(), probe_name);
  os::preload(variables, probe, os::Position::first);
  variables["BENCHED_PROBE_VARIATION"] = std::to_string(variation_);
  variables["BENCHED_PROBE_LOOPS"] = is_whole_ ? "0" : "1";
  variables["BENCHED_PROBE_CALLERS"] = goal_ == Goal::profile ? "1" : "0";
  variables["BENCHED_PROBE_COUNTS"] = folder_.path() / "counts";
  variables["GLIBC_TUNABLES"] = join_known({variables["GLIBC_TUNABLES"], library_settings}, ":");
  // Valgrind would otherwise download debug information.
  variables.erase("DEBUGINFOD_URLS");
  if (!is_whole_) variables["LD_BIND_NOW"] = "1";
}

std::vector<Tally> Callgrind::tallies(const Turns* turns) const {
  os::CodeFiles files;
  const FindLocalFile find = [&](const CodeAddress& place) {
    const os::Symbol* symbol =
        is_library_object(place.first) ? nullptr : files[place.first].symbol_at(place.second);
    return symbol != nullptr ? symbol->local_to : "";
  };
  std::vector<Mark> marks;
  for (const fs::path& file : os::expand_glob(folder_.path() / "counts.*")) {
    for (CallgrindDump& dump :
         read_callgrind(os::read_file(file), goal_ == Goal::profile ? find : nullptr))
      marks.push_back(mark_of(std::move(dump)));
  }
  if (turns == nullptr) return {tally_of_processes(marks)};
  std::map<std::size_t, std::vector<const Mark*>> by_slot;
  for (const Mark& mark : marks) {
    if (mark.is_of_probe) by_slot[mark.slot].push_back(&mark);
  }
  std::vector<Tally> tallies(turns->slot_count());
  for (std::size_t i = 0; i < tallies.size(); ++i)
    tallies[i] = tally_of_loop(by_slot[i], turns->slot(i).sides[0]);
  return tallies;
}

std::string Callgrind::explain_failure(const JobResult& result) const {
  std::string log = result.outcome.error_tail;
  for (const fs::path& file : os::expand_glob(folder_.path() / "log.*"))
    log += os::read_or_empty(file);
  if (has_substring(log, "unhandled instruction bytes: 0x62"))
    return "it uses AVX-512, which Valgrind cannot run; build it with -march=x86-64-v3 or "
           "-mno-avx512f";
  if (has_substring(log, "unhandled instruction"))
    return "it uses an instruction that Valgrind cannot run; build it without -march=native";
  if (has_substring(log, "debuginfo reader") || has_substring(log, "unhandled dwarf"))
    return "this Valgrind cannot read its debug information; install Valgrind 3.20 or later, which "
           "conda-forge has, or build with -gdwarf-4";
  if (result.outcome.ending == os::Ending::timed_out)
    return too_long_to_count(result.process.timeout_seconds.value_or(0));
  const bool has_found_none = has_substring(log, "Failed to match any benchmarks");
  if (!result.outcome.succeeded() && !has_found_none)
    return "it failed under Valgrind: " + describe_failure(result.outcome, result.process);
  if (!result.unreadable.empty() && !has_found_none)
    return "its output under Valgrind is unreadable: " + result.unreadable;
  return "the program does not register it under Valgrind, which hides AVX-512 and other newer "
         "features of the CPU; gate its time instead";
}

std::string too_long_to_count(double seconds) {
  return fmt::format("it is too long to count in {}; a larger --timeout allows more",
                     format_duration(seconds));
}

}  // namespace benched
