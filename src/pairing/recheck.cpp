#include "benched/pairing/recheck.h"

#include "benched/analysis/rechecked.h"
#include "benched/measure/collector.h"
#include "benched/model/comparability.h"
#include "benched/os/binary.h"
#include "benched/os/file_changes.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/mover_pairs.h"
#include "benched/project/sources.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

/// For code that is the same, since one repeat that comes back settles it, and for any other.
constexpr std::size_t most_repeats = 20;
constexpr std::size_t usual_repeats = 5;
/// Where a mover was off by this much, the others may hide as much.
constexpr double masking_noise = 0.05;
/// The most that screening those others may take, and the share of the time that screening may.
constexpr double seconds_for_unmoved = 1.5;
constexpr double screening_share = 0.6;

/// Drops notes and warnings, which were given for the run already or are about `ab`'s options.
class OnlyProgress final : public Sink {
 public:
  explicit OnlyProgress(Sink& next) : next_(&next) {}
  void warn(const std::string& message) override { log_debug("{}", message); }
  void note(const std::string& message) override { log_debug("{}", message); }
  void progress(const Progress& progress) override {
    next_->progress(
        {.current = "checking what moved", .detail = progress.current, .is_frequent = true});
  }

 private:
  Sink* next_;
};

/// What its pairs say of its time, if it has any.
std::optional<double> paired_move(const Moved& moved) {
  const auto move = move_in_pairs(moved.recheck, time_measure, Policy().confidence);
  return move ? std::optional(move->shift.estimate) : std::nullopt;
}

double value_before(const Moved& moved, const std::string& measure) {
  return read_metric(*moved.before, metric_of(measure, {})).value_or(Reading{}).value;
}

/// Whether no sample of either time has come back to the earlier run's.
bool stays_away(const Moved& moved, const std::map<std::string, Measure>& samples,
                double direction) {
  return std::ranges::any_of(clocks_of(*moved.after), [&](const std::string& clock) {
    const auto own = move_of(*moved.before, *moved.after, clock);
    return own && std::abs(*own) > least_move() && samples.contains(clock) &&
           nearest_move(moves_from(value_before(moved, clock), samples.at(clock)),
                        direction == 0 ? *own : direction) > least_move();
  });
}

/// Whether the project has a file from after that run that is neither code nor made by a build.
bool has_newer_data(const Config& config, const RunHeader& run) {
  const auto is_newer_data = [&](const fs::path& file) {
    return os::change_time(file) > run.ended_at.time_since_epoch() && !config.is_own_file(file) &&
           !is_code(file) && !is_documentation(file.lexically_relative(config.root)) &&
           CMakeTree::folder_above(file).value_or(config.root) == config.root &&
           !contains(Strings{".o", ".a", ".d"}, file.extension().native()) &&
           !has_substring(file.filename().native(), ".so") && !os::Binary::open(file);
  };
  return std::ranges::any_of(
      os::files_below(config.root, [](const std::string& /*name*/) { return true; }),
      is_newer_data);
}

class Rechecker {
 public:
  Rechecker(const RecheckRequest& request, const Run& base, Run& head, const Run& shown,
            const Suite& suite, Sink& sink)
      : request_(&request),
        base_(&base.header),
        head_(&head.header),
        targets_(suite.targets),
        sink_(sink),
        movers_(find_movers(base, head, shown, targets_)) {
    std::erase_if(movers_, [&](const Mover& mover) {
      return std::ranges::count(mover.benchmarks.front().after->rechecks, base_->run_id,
                                &Recheck::against) > 0;
    });
  }

  void run() {
    if (movers_.empty() || movers_.front().largest_move() <= least_move()) return;
    for (Target& target : targets_) {
      target.facts.isolation = Isolation::benchmark;
      compare_files(target);
    }
    try {
      if (!kept_.empty()) measure_in_pairs();
    } catch (const Error& error) {
      log_debug("the pairs end early: {}", error.what());
    }
    repeat();
    for (Mover& mover : movers_) {
      for (Moved& one : mover.benchmarks) {
        if (!one.recheck.repeats.empty() || paired_move(one))
          one.after->rechecks.push_back(std::move(one.recheck));
      }
    }
  }

 private:
  enum class Code { same, kept, unknown };

  [[nodiscard]] double seconds_left() const { return request_->seconds - clock_.seconds(); }

  void compare_files(const Target& target) {
    const Executable* then = base_->executable_of(Measurement{
        .group = match_by_name(*base_, *head_) ? base_->environment.executables.front().name
                                               : target.facts.name});
    Code& code = codes_[&target] = Code::unknown;
    if (then == nullptr) return;
    const Executable& now = target.facts;
    if (then->sha256 == now.sha256 && then->libraries == now.libraries) {
      // A command, or a wrapper, may go on to run any code.
      if ((!target.is_command && !target.own_files.empty()) || have_same_sources(*base_, *head_))
        code = Code::same;
      return;
    }
    if (target.own_files.empty()) return;
    std::map<fs::path, std::string> earlier{{target.file, then->sha256}};
    for (const auto& [name, hash] : then->libraries) {
      if (!now.libraries.contains(name)) return;
      earlier[std::ranges::find(target.own_files, now.libraries.at(name), &BuiltFile::sha256)
                  ->path] = hash;
    }
    for (const BuiltFile& file : target.own_files) {
      if (!earlier.contains(file.path) || earlier.at(file.path) == file.sha256) continue;
      const auto content = KeptBuilds(*request_->config).find(earlier.at(file.path));
      if (!content) return;
      kept_[file.path] = *content;
      replaced_[&target].push_back(file.path);
    }
    code = Code::kept;
    has_moved_files_ = has_moved_files_ || then->path != now.path;
  }

  void measure_in_pairs() {
    MoverPairs pairs(request_->tree, kept_, *request_->config, sink_);
    for (auto& [target, code] : codes_) {
      if (code == Code::kept && !pairs.can_replace(*target, replaced_[target]))
        code = Code::unknown;
    }
    double deadline = screening_share * request_->seconds;
    bool is_noisy = false;
    for (Mover& mover : movers_) {
      if (codes_.at(mover.target) != Code::kept) continue;
      if (mover.largest_move() <= least_move()) {
        if (!is_noisy) break;
        deadline = std::min(deadline, clock_.seconds() + seconds_for_unmoved);
      }
      if (!pairs.screen(mover, deadline - clock_.seconds())) break;
      is_noisy = is_noisy || std::ranges::any_of(mover.benchmarks, [](const Moved& one) {
                   return std::abs(one.wall_move - paired_move(one).value_or(one.wall_move)) >
                          masking_noise;
                 });
    }
    pairs.settle(os::interrupt_signal() == 0 ? seconds_left() : 0);
  }

  /// Both sides of a pair read today's data. So where the old executable is off its own earlier
  /// time too, and there is new data, that may be the change.
  bool may_be_data(const Moved& moved) {
    const double rest = moved.wall_move - paired_move(moved).value_or(0);
    if (std::abs(rest) <= least_move() || !stays_away(moved, moved.recheck.base, rest))
      return false;
    if (!has_new_data_)
      has_new_data_ = has_moved_files_ || has_newer_data(*request_->config, *base_);
    return *has_new_data_;
  }

  /// Round by round, so that the samples of each are spread over time.
  void repeat() {
    std::vector<std::pair<Mover*, NamedBenchmarks>> open;
    for (Mover& mover : movers_) {
      const bool is_paired = std::ranges::any_of(
          mover.benchmarks, [](const Moved& one) { return paired_move(one).has_value(); });
      if (mover.largest_move() > least_move() &&
          (!is_paired || std::ranges::any_of(mover.benchmarks,
                                             [&](const Moved& one) { return may_be_data(one); })))
        open.emplace_back(&mover, mover.blank);
    }
    if (open.empty()) return;
    Executor executor(sink_);
    for (std::size_t round = 1; !open.empty(); ++round) {
      std::erase_if(open, [&](auto& entry) {
        // Each gets one, however little time the pairs have left.
        return (seconds_left() <= 0 && (round > 1 || seconds_left() < -request_->seconds)) ||
               !repeat_once(*entry.first, entry.second, round, executor);
      });
    }
    record_noise();
  }

  [[nodiscard]] bool is_same_code(const Mover& mover) const {
    return codes_.at(mover.target) == Code::same || paired_move(mover.benchmarks.front());
  }

  /// Returns whether it needs another.
  bool repeat_once(Mover& mover, NamedBenchmarks& samples, std::size_t round, Executor& executor) {
    sink_.progress({.current = "repeating " + mover.title()});
    const std::string min_time = mover.target->flags.min_time.value_or(head_->mode.min_time);
    if (!sample_once({mover.target, &samples}, min_time, executor, sink_) || !samples.has_ok())
      return false;
    bool is_open = false;
    for (Moved& one : mover.benchmarks) {
      one.recheck.repeats = times_of(samples, one.after->id);
      is_open = is_open || (!is_exact(*one.after, one.recheck.repeats) &&
                            (!is_same_code(mover) || stays_away(one, one.recheck.repeats, 0)));
    }
    return is_open && round < (is_same_code(mover) ? most_repeats : usual_repeats);
  }

  void record_noise() {
    std::vector<double> variances;
    for (const Mover& mover : movers_) {
      for (const Moved& one : mover.benchmarks) {
        if (!one.recheck.repeats.contains(time_measure)) continue;
        std::vector<double> moves =
            moves_from(value_before(one, time_measure), one.recheck.repeats.at(time_measure));
        moves.push_back(one.wall_move);
        if (moves.size() > 1) variances.push_back(std::pow(stats::standard_deviation(moves), 2));
      }
    }
    for (Mover& mover : movers_) {
      for (Moved& one : mover.benchmarks) {
        if (is_same_code(mover) && !one.recheck.repeats.empty())
          one.recheck.noise = variances.empty() ? 0 : std::sqrt(stats::median(variances));
      }
    }
  }

  const RecheckRequest* request_;
  const RunHeader* base_;
  const RunHeader* head_;
  std::vector<Target> targets_;
  OnlyProgress sink_;
  Stopwatch clock_;
  std::vector<Mover> movers_;
  std::map<const Target*, Code> codes_;
  /// The earlier content of each of today's files that differs, and those files of each target.
  std::map<fs::path, fs::path> kept_;
  std::map<const Target*, std::vector<fs::path>> replaced_;
  bool has_moved_files_ = false;
  std::optional<bool> has_new_data_;
};

}  // namespace

void recheck(const RecheckRequest& request, const Run& base, Run& head, const Run& shown,
             const Suite& suite, Sink& sink) {
  Rechecker(request, base, head, shown, suite, sink).run();
}

}  // namespace benched
