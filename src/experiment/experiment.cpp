#include "benched/experiment/experiment.h"

#include "benched/checkout/git_checkout.h"
#include "benched/experiment/assets.h"
#include "benched/formats/benchmark_name.h"
#include "benched/measure/benchmark_hooks.h"
#include "benched/measure/collector.h"
#include "benched/measure/record.h"
#include "benched/model/experiment_labels.h"
#include "benched/os/interrupt.h"
#include "benched/project/identity.h"
#include "benched/render/html.h"
#include "checks.h"
#include "launch.h"
#include "record_folder.h"
#include "run_cache.h"

namespace benched {
namespace {

/// The same for every run, so that any two compare.
Measurement benchmark_of(const ExperimentPlan& plan) {
  Parameters parameters;
  for (const std::string& name : plan.parameters)
    parameters.emplace_back(
        name, std::visit([](const auto& held) { return Value(held); }, plan.inputs.at(name)));
  const std::string name = plan.file.name + spell_parameters(parameters);
  Measurement benchmark{fmt::format("{}::{}", experiment_group, name), name, plan.file.name,
                        experiment_group, parameters};
  benchmark.executable = fmt::format("{}::{}", experiment_group, plan.file.name);
  return benchmark;
}

void count_round(const Launched& launched, std::int64_t round, Run& run) {
  NamedBenchmarks named{run.measurements.front().name,
                        {run.measurements.begin(), run.measurements.end()}};
  collect(named, launched.results);
  run.measurements = named.selected();
  for (Timeline timeline : launched.timelines) {
    timeline.name = fmt::format("{}/{}", round, timeline.name);
    run.timelines.push_back(std::move(timeline));
  }
}

class ExperimentRunner {
 public:
  ExperimentRunner(const Config& config, const ExperimentPlan& plan, RecordingSink& sink)
      : config_(&config),
        plan_(&plan),
        sink_(&sink),
        launcher_(config, plan, sink),
        mirrors_(config.cache_dir / "mirrors", helper_, sink),
        commits_(resolve_sources(plan, mirrors_, Fetch::yes, sink)),
        record_(config, plan, commits_),
        plugins_(config, sink) {}

  ExperimentResult run_all() {
    ExperimentResult result{{.title = plan_->file.name}};
    try {
      os::create_folders(plan_->scratch.parent_path());
      const os::Descriptor lock = os::lock_file(plan_->scratch.string() + ".lock", [&] {
        sink_->note("waiting for another benched that runs this experiment");
      });
      prepare();
      for (index_ = 0; index_ < plan_->runs.size(); ++index_) perform(plan_->runs[index_], result);
      // After a failure they stay, to be looked into.
      fs::remove_all(plan_->scratch);
    } catch (const Error& error) {
      result.failures.push_back(error);
    } catch (const std::exception& error) {
      result.failures.emplace_back(ErrorKind::system, error.what());
    }
    for (const Error& failure : result.failures)
      result.summary.failure =
          join_known({result.summary.failure, record_.masked(failure.what())}, "\n");
    if (!result.failures.empty()) record_.add_failure(result.summary.failure);
    for (const std::string& warning : sink_->warnings())
      result.summary.warnings.push_back(record_.masked(warning));
    if (has_html_support())
      os::write_file(plan_->output / "comparison.html", render_experiment_page(result.summary));
    return result;
  }

 private:
  void prepare() {
    for (const Asset& asset : plan_->assets) prepare_asset(asset, *sink_);
    assets_ = AssetGuard(plan_->assets);
    fs::remove_all(plan_->scratch);
    for (index_ = 0; index_ < plan_->runs.size(); ++index_) {
      const RunPlan& run = plan_->runs[index_];
      os::create_folders(run.folder);
      for (const auto& [name, source] : run.sources) {
        const std::string& commit = commits_[index_].at(name).hash;
        CheckedOut files;
        check_out({mirrors_.with_commit(source.repository, commit), commit, source.repository},
                  run.checkout(name), mirrors_, files);
      }
    }
    check_runs(*config_, *plan_, Stage::checked_out);
    record_.snapshot_config();
    if (ContainerStarter* containers = launcher_.containers()) containers->resolve_images();
  }

  [[nodiscard]] ShowDetail begin_step(const std::string& step) const {
    ShowDetail show = [this,
                       title = plan_->runs[index_].name + ": " + step](const std::string& detail) {
      sink_->progress(
          {.done = index_, .total = plan_->runs.size(), .current = title, .detail = detail});
    };
    show("");
    return show;
  }

  Run begin(const RunPlan& planned) {
    const Measurement benchmark = benchmark_of(*plan_);
    // As a selection, so that a comparison does not take the rest of the suite for removed.
    Run run{.header = begin_run(*config_, {.groups = {experiment_group}}),
            .measurements = {benchmark}};
    RunHeader& header = run.header;
    const Identities identities = identify_project(*config_, nullptr, helper_, *sink_);
    header.suite = identities.suite;
    header.subject = identities.subject;
    header.suite.labels[experiment_label] = plan_->file.name;
    header.suite.labels[run_label] = planned.name;
    header.provenance.experiment_id = id_;
    header.mode.rounds = planned.measured.rounds;
    if (!planned.subject.empty()) {
      const Source& source = planned.sources.at(planned.subject);
      header.subject = {.name = planned.subject,
                        .repository = os::without_credentials(source.repository),
                        .version = version_in(planned.source_folder(planned.subject)),
                        .branch = branch_of(source),
                        .dirty = false};
      set_commit(header.subject, commits_[index_].at(planned.subject));
      for (const auto& [name, commit] : commits_[index_])
        header.subject.labels["source." + name] = commit.hash;
    }
    return run;
  }

  Launched attempt(const RunPlan& planned, const Workload& workload, const std::string& step,
                   const std::string& folder) {
    record_.require_unchanged_config(workload);
    Launched launched = launcher_.launch(planned, workload, benchmark_of(*plan_),
                                         record_.folder_of(index_) / folder, begin_step(step));
    exit_code_ = launched.outcome.exit_code();
    assets_.check(*sink_);
    return launched;
  }

  /// A round that had to add to the cache was preparation, and is repeated.
  Launched measure_round(const RunPlan& planned, std::int64_t round, RunCache& cache) {
    const std::string name = fmt::format("round-{}", round);
    for (std::int64_t retries = 0;; ++retries) {
      Launched launched =
          attempt(planned, planned.measured,
                  fmt::format("round {} of {}", round, planned.measured.rounds), name);
      const auto added = launched.results.front().ok() ? cache.keep_additions() : std::nullopt;
      if (!added) return launched;
      const fs::path folder = record_.folder_of(index_);
      fs::rename(folder / name, folder / fmt::format("{}-preparation-{}", name, retries + 1));
      if (retries == planned.cache_retries) {
        throw Error(ErrorKind::benchmark,
                    fmt::format("it still added to its cache ({}) with cache_retries = {}", *added,
                                retries));
      }
      sink_->note(fmt::format(
          "{}: round {} added {} to the cache, so it counts as preparation and is repeated",
          planned.name, round, *added));
    }
  }

  void call_hooks(BenchmarkHooks& hooks, RunPlan& planned) {
    const os::Variables declared = planned.measured.env;
    hooks.begin(experiment_group, benchmark_of(*plan_).executable, planned.measured.command,
                planned.measured.env);
    for (const auto& variable : planned.measured.env) {
      if (planned.warmup && !contains(declared, variable))
        planned.warmup->env[variable.first] = variable.second;
    }
    record_.amend_plan(index_, planned);
  }

  void build_and_measure(RunPlan& planned, BenchmarkHooks& hooks, Run& run) {
    RunCache cache(*config_, planned, helper_);
    if (!planned.build.empty()) {
      launcher_.build(planned, record_.folder_of(index_), begin_step("build"));
      assets_.check(*sink_);
      cache.keep_additions();
    }
    call_hooks(hooks, planned);
    for (std::int64_t round = 1; planned.warmup && round <= planned.warmup->rounds; ++round) {
      const Launched launched =
          attempt(planned, *planned.warmup, "warm-up", fmt::format("warmup-{}", round));
      if (!launched.results.front().ok())
        throw Error(ErrorKind::benchmark,
                    "its warm-up failed: " + launched.results.front().message);
      cache.keep_additions();
    }
    for (std::int64_t round = 1; round <= planned.measured.rounds && run.measurements.front().ok();
         ++round)
      count_round(measure_round(planned, round, cache), round, run);
  }

  void perform(RunPlan planned, ExperimentResult& result) {
    BenchmarkHooks hooks(plugins_, planned.name);
    // A failed build is stored too, or a selector would take an earlier run for this one.
    Run run = begin(planned);
    ErrorKind kind = ErrorKind::benchmark;
    try {
      build_and_measure(planned, hooks, run);
    } catch (const Error& error) {
      kind = error.kind();
      run.measurements.front().status = MeasurementStatus::error;
      run.measurements.front().message = error.what();
    }
    Executable& program = run.header.environment.executables.emplace_back();
    launcher_.starter_of(planned).describe(planned, program, run.header);
    program.name = benchmark_of(*plan_).executable;
    if (os::interrupt_signal() != 0) run.header.status = RunStatus::interrupted;
    run.header.ended_at = now();
    conclude(run);
    const std::string message = run.measurements.front().message;
    hooks.end(benchmark_of(*plan_).executable, {exit_code_, run.measurements, message});
    plugins_.enrich_run(run);
    record_.add_run(index_, run);
    result.summary.add(planned.name, run);
    if (const auto unsent = save_runs(*config_, {&run}, *sink_, &plugins_))
      result.failures.push_back(*unsent);
    if (run.header.status != RunStatus::success) {
      if (const auto& failure = plugins_.failure(); failure && failure->what() != message)
        result.failures.push_back(*failure);
      if (run.header.status == RunStatus::interrupted)
        throw Error(kind, fmt::format("the run '{}' was interrupted", planned.name));
      throw Error(kind, fmt::format("the run '{}' failed: {}", planned.name,
                                    message.empty() ? failure_summary(run) : message));
    }
    if (const auto& failure = plugins_.failure()) throw Error(*failure);
  }

  const Config* config_;
  const ExperimentPlan* plan_;
  RecordingSink* sink_;
  RunLauncher launcher_;
  /// For git and the like, which the measured tree must not contain.
  os::Launcher helper_;
  Mirrors mirrors_;
  Commits commits_;
  RecordFolder record_;
  Plugins plugins_;
  AssetGuard assets_;
  std::string id_ = random_id();
  std::size_t index_ = 0;
  int exit_code_ = 0;
};

}  // namespace

ExperimentResult run_experiment(const Config& config, const ExperimentPlan& plan, Sink& sink) {
  RecordFolder::refuse_existing(plan.output);
  check_runs(config, plan, Stage::planned);
  launcher_words(config);
  require_store(config, sink);
  if (!has_html_support())
    sink.warn("this benched was built without HTML, so there will be no comparison.html");
  if (os::is_within(plan.output, config.own_folder())) prepare_own_folder(config.own_folder());
  RecordingSink recorder(sink);
  return ExperimentRunner(config, plan, recorder).run_all();
}

}  // namespace benched
