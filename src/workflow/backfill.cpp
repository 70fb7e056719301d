#include "benched/workflow/backfill.h"

#include <algorithm>

#include "benched/base/hash.h"
#include "benched/checkout/revision_list.h"
#include "benched/measure/commands.h"
#include "benched/model/comparability.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/side_suite.h"
#include "benched/project/identity.h"
#include "benched/query/history.h"

namespace benched {
namespace {

/// Whether an earlier run makes `wanted`, a run that is about to start, needless for its commit.
bool covers(const RunHeader& earlier, const RunHeader& wanted, const Config& config) {
  const bool has_commands =
      std::ranges::all_of(config.given_commands, [&](const CommandConfig& one) {
        return earlier.environment.find(executable_name(one)) != nullptr;
      });
  const bool has_benchmarks = !earlier.is_partial() || (earlier.origin == Origin::backfilled &&
                                                        earlier.selection == wanted.selection);
  const Machine& machine = earlier.machine;
  return earlier.status == RunStatus::success && has_benchmarks && has_commands &&
         earlier.variant() == config.variant && (wanted.mode.quick || !earlier.mode.quick) &&
         earlier.subject.name == wanted.subject.name &&
         machine.fingerprint == wanted.machine.fingerprint &&
         (!(machine.named || wanted.machine.named) || machine.id == wanted.machine.id);
}

class Backfiller {
 public:
  Backfiller(const Config& config, const BackfillRequest& request, Sink& sink)
      : config_(&config),
        request_(&request),
        sink_(&sink),
        revisions_(config),
        commits_(list_revisions(revisions_, request.revisions, request.steps)),
        cache_(config, launcher_, sink),
        plugins_(config, sink) {}

  Backfill run() {
    find_earlier_runs();
    for (const PastCommit& past : commits_) {
      if (const RunHeader* known = run_with_same_toolchain(past.commit)) {
        result_.steps.push_back({past.commit, Backfilled::already_measured, known->run_id});
        continue;
      }
      sink_->note(fmt::format("commit {} of {}: {}", result_.steps.size() + 1, commits_.size(),
                              past.commit.title()));
      BackfillStep step = measure(past);
      if (os::interrupt_signal() != 0) {
        sink_->note("interrupted; the same command goes on from here");
        return result_;
      }
      if (!step.problem.empty()) sink_->warn(short_hash(past.commit.hash) + ": " + step.problem);
      if (!step.commit.hash.empty()) result_.steps.push_back(std::move(step));
      if (const auto& failure = plugins_.failure()) {
        result_.failures.push_back(*failure);
        return result_;
      }
    }
    conclude();
    return result_;
  }

 private:
  void find_earlier_runs() {
    if (!request_->saves) return;
    RunHeader wanted = begin_run(*config_, request_->run.suite.selection);
    wanted.mode.quick = request_->run.quick;
    wanted.subject = identify_project(*config_, nullptr, launcher_, *sink_).subject;
    RunReader reader(*config_);
    History history(*config_, reader, {}, *sink_, Store::Use::write);
    std::vector<Error> unreadable;
    const bool varies_subject = revisions_.are_of(config_->subject, *config_);
    for (const RunHeader& header : history.headers_of(RunKind::ordinary, unreadable)) {
      const Identity& code = varies_subject ? header.subject : header.suite;
      const bool has_counts =
          std::ranges::any_of(header.environment.executables,
                              [](const Executable& one) { return !one.count_platform.empty(); });
      if (code.dirty != true && covers(header, wanted, *config_) &&
          (has_counts || !request_->run.counting.is_needed()) &&
          (header.build_seconds || !request_->run.times_build))
        earlier_.emplace(code.revision, header);
    }
    for (const Error& error : unreadable) sink_->warn(error.what());
  }

  /// Null unless one was built by today's recipe, or like something that this has built since.
  [[nodiscard]] const RunHeader* run_with_same_toolchain(const os::Commit& commit) const {
    for (auto [entry, end] = earlier_.equal_range(commit.hash); entry != end; ++entry) {
      const RunHeader& earlier = entry->second;
      const auto is_alike = [&](const Executable& program) {
        return std::ranges::any_of(built_, [&](const Executable& today) {
          return today.name == program.name &&
                 toolchain_differences(earlier, &program, {}, &today).empty();
        });
      };
      if (earlier.provenance.build_recipe == recipe_ ||
          std::ranges::all_of(earlier.environment.executables, is_alike))
        return &earlier;
    }
    return nullptr;
  }

  void learn_toolchain(const SuiteRequest& request) {
    SilentSink silent;
    Toolchains toolchains;
    for (const Target& target :
         load_suite(*config_, request, toolchains, launcher_, silent).targets)
      built_.push_back(target.facts);
  }

  BackfillStep measure(const PastCommit& past) {
    Side side{.commit = past.commit};
    Run run;
    Backfilled stage = Backfilled::unbuilt;
    try {
      build_side(side, *config_, cache_, "head");
      stage = Backfilled::no_benchmarks;
      RunRequest wanted = request_->run;
      wanted.suite = suite_of_side(wanted.suite, *config_, side, *sink_);
      if (earlier_.contains(past.commit.hash)) learn_toolchain(wanted.suite);
      if (const RunHeader* known = run_with_same_toolchain(past.commit))
        return {past.commit, Backfilled::already_measured, known->run_id};
      Executor executor(*sink_);
      run = measure_suite(*config_, wanted, plugins_, executor, *sink_);
      if (wanted.times_build)
        run.header.build_seconds = cache_.time_clean_build(*config_, past.commit.hash);
    } catch (const Error& error) {
      if (plugins_.failure()) return {};
      return {past.commit, stage, "", error.what()};
    }
    if (os::interrupt_signal() != 0) return {};
    describe(run.header, past, side);
    plugins_.enrich_run(run);
    const bool succeeded = run.header.status == RunStatus::success;
    BackfillStep step{past.commit, succeeded ? Backfilled::measured : Backfilled::failed, "",
                      succeeded ? "" : "the run failed: " + failure_summary(run)};
    if (!request_->saves || run.header.mode.dry_run) return step;
    if (auto unsent = save_runs(*config_, {&run}, *sink_, &plugins_)) result_.failures = {*unsent};
    step.run_id = run.header.run_id;
    return step;
  }

  void describe(RunHeader& header, const PastCommit& past, const Side& side) {
    header.origin = Origin::backfilled;
    header.commit_depth = past.depth;
    header.provenance.build_recipe = recipe_;
    for (const auto& [identity, wanted] : {std::pair(&header.suite, &config_->suite),
                                           std::pair(&header.subject, &config_->subject)}) {
      if (!revisions_.are_of(*wanted, *config_)) continue;
      const fs::path folder = config_->folder_of(*wanted);
      identity->version =
          version_in(os::real_path(side.tree / folder.lexically_relative(config_->checkout())));
      identity->branch = wanted->branch.empty() ? past.branch : wanted->branch;
      set_clean_commit(*identity, past.commit, revisions_.repository(), *config_);
    }
    for (Executable& executable : header.environment.executables)
      executable.path = os::relative_if_within(config_->root / executable.path, side.tree);
  }

  void conclude() {
    const auto count = [&](Backfilled outcome) {
      return std::ranges::count(result_.steps, outcome, &BackfillStep::outcome);
    };
    if (count(Backfilled::failed) > 0) {
      result_.failures.emplace_back(
          ErrorKind::benchmark,
          fmt::format("benchmarks failed at {}", count_of(count(Backfilled::failed), "commit")));
    } else if (count(Backfilled::measured) + count(Backfilled::already_measured) == 0) {
      result_.failures.push_back(count(Backfilled::no_benchmarks) > 0
                                     ? input_error("no commit has a benchmark to measure")
                                     : system_error("no commit could be built"));
    }
  }

  const Config* config_;
  const BackfillRequest* request_;
  Sink* sink_;
  Revisions revisions_;
  std::vector<PastCommit> commits_;
  os::Launcher launcher_;
  BuildCache cache_;
  Plugins plugins_;
  std::string recipe_ = build_recipe(*config_);
  /// By commit: the runs that would do if their toolchain is today's.
  std::multimap<std::string, RunHeader> earlier_;
  /// Programs that today's recipe made.
  std::vector<Executable> built_;
  Backfill result_;
};

}  // namespace

Backfill backfill(const Config& config, const BackfillRequest& request, Sink& sink) {
  return Backfiller(config, request, sink).run();
}

}  // namespace benched
