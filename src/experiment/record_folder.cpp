#include "record_folder.h"

#include <nlohmann/json.hpp>

#include "benched/base/hash.h"
#include "benched/base/unicode.h"
#include "benched/base/version.h"
#include "benched/experiment/experiment.h"
#include "benched/model/comparability.h"
#include "benched/model/experiment_labels.h"
#include "benched/model/json.h"
#include "benched/model/json_values.h"
#include "benched/model/spellings.h"
#include "benched/store/document.h"
#include "benched/store/masking.h"

namespace benched {
namespace {

constexpr const char* plan_name = "plan.json";
constexpr const char* run_name = "run.json";
constexpr const char* failure_name = "failure.txt";

Strings texts_of(const std::vector<fs::path>& paths) { return {paths.begin(), paths.end()}; }

Json workload_json(const Workload& workload) {
  return {{"command", workload.command},
          {"env", workload.env},
          {"working_directory", workload.working_directory.string()},
          {"rounds", workload.rounds},
          {"timeout", or_null(workload.timeout)},
          {"interval", workload.interval},
          {"memory", or_null(workload.memory_limit)},
          {"output_check", workload.output_check},
          {"required_inputs", texts_of(workload.required_inputs)},
          {"config_files", texts_of(workload.config_files)}};
}

Json run_json(const RunPlan& run, const std::map<std::string, os::Commit>& commits) {
  Json json{{"name", run.name}, {"sources", Json::object()}, {"build", run.build}};
  for (const auto& [name, source] : run.sources) {
    Json& entry =
        json["sources"][name] = {{"repository", os::without_credentials(source.repository)},
                                 {"subdirectory", source.subdirectory}};
    entry[name_of(source.pin)] = source.pinned;
    entry["commit"] = commits.at(name).hash;
  }
  json.update(workload_json(run.measured));
  json["warmup"] = run.warmup ? workload_json(*run.warmup) : Json();
  if (const auto& container = run.container) {
    json["container"] = {{"image", text_or_null(container->image)},
                         {"dockerfile", text_or_null(container->dockerfile)},
                         {"platform", text_or_null(container->platform)},
                         {"cpus", or_null(container->cpus)},
                         {"shm_size", or_null(container->shm_bytes)},
                         {"network", text_or_null(container->network)}};
  }
  json["cache_key"] = text_or_null(run.cache_key);
  json["cache_retries"] = run.cache_retries;
  return json;
}

}  // namespace

RecordFolder::RecordFolder(const Config& config, const ExperimentPlan& plan, const Commits& commits)
    : plan_(&plan), commits_(&commits), runs_(plan.runs), secrets_(config.secrets()) {
  for (const auto& [name, value] : plan.inputs) {
    if (const auto* text = std::get_if<std::string>(&value)) secrets_.add({{name, *text}});
  }
  for (const RunPlan& run : runs_) learn_secrets(run);
  os::create_folders(plan.output.parent_path());
  if (!fs::create_directory(plan.output)) refuse_existing(plan.output);
  write("experiment.toml", os::read_file(plan.file.path));
  if (!plan.profile.empty()) write("profile.toml", os::read_file(plan.profile));
  write_plan();
}

void RecordFolder::refuse_existing(const fs::path& folder) {
  if (fs::exists(fs::symlink_status(folder)))
    throw input_error("{} exists already; an experiment needs a new folder, which --output names",
                      os::display_path(folder));
}

void RecordFolder::snapshot_config() {
  for (const RunPlan& run : plan_->runs) {
    for (const Workload& workload : {run.measured, run.warmup.value_or(Workload{})}) {
      for (const fs::path& file : workload.config_files) {
        const std::string content = os::read_file(file);
        const std::string hash = sha256(content);
        const Snapshot& snapshot = snapshots_[file] = {
            hash, fmt::format("config/{}-{}", hash.substr(0, 12), file.filename().string())};
        os::create_folders(plan_->output / "config");
        write(snapshot.copy, content);
      }
    }
  }
  write_plan();
}

void RecordFolder::require_unchanged_config(const Workload& workload) const {
  for (const fs::path& file : workload.config_files) {
    if (sha256(os::read_file(file)) != snapshots_.at(file).sha256)
      throw input_error("the config file {} has changed since the experiment began",
                        os::display_path(file));
  }
}

fs::path RecordFolder::folder_of(std::size_t run) const {
  const std::string slug = valid_utf8(slug_of(plan_->runs.at(run).name).substr(0, 60));
  fs::path folder = plan_->output / fmt::format("{:03}-{}", run + 1, slug);
  os::create_folders(folder);
  return folder;
}

std::string RecordFolder::masked(const std::string& text) const {
  return os::without_password(secrets_.mask(text));
}

void RecordFolder::learn_secrets(const RunPlan& run) {
  secrets_.add(run.measured.env);
  if (run.warmup) secrets_.add(run.warmup->env);
}

void RecordFolder::write(const fs::path& name, const std::string& text) const {
  os::replace_file(plan_->output / name, masked(text));
}

void RecordFolder::add_run(std::size_t index, Run& run) const {
  mask_secrets(run, secrets_);
  os::replace_file(folder_of(index) / run_name, document_text(run));
}

void RecordFolder::amend_plan(std::size_t index, const RunPlan& run) {
  learn_secrets(runs_.at(index) = run);
  write_plan();
}

void RecordFolder::add_failure(const std::string& text) const { write(failure_name, text + "\n"); }

void RecordFolder::write_plan() const {
  Json json{{"schema_version", 1},           {"benched_version", program_version()},
            {"name", plan_->file.name},      {"file", plan_->file.path.string()},
            {"timestamp", plan_->timestamp}, {"inputs", Json::object()},
            {"assets", Json::object()},      {"config_files", Json::array()},
            {"runs", Json::array()}};
  for (const auto& [name, value] : plan_->inputs)
    json["inputs"][name] = std::visit([](const auto& held) { return Json(held); }, value);
  for (const Asset& asset : plan_->assets) {
    json["assets"][asset.name] = {{"url", os::without_credentials(asset.url)},
                                  {"sha256", asset.sha256},
                                  {"unpack", name_of(asset.packing)},
                                  {"path", asset.place.string()}};
  }
  for (const auto& [file, snapshot] : snapshots_)
    json["config_files"].push_back(
        {{"path", file.string()}, {"sha256", snapshot.sha256}, {"copy", snapshot.copy}});
  for (std::size_t i = 0; i < plan_->runs.size(); ++i)
    json["runs"].push_back(run_json(runs_[i], commits_->at(i)));
  const Json flat = json.flatten();
  for (const auto& [place, value] : flat.items()) {
    if (value.is_string()) json[Json::json_pointer(place)] = masked(value.get<std::string>());
  }
  os::replace_file(plan_->output / plan_name, printed(json));
}

ExperimentSummary compare_experiments(const std::vector<fs::path>& folders, Sink& sink) {
  ExperimentSummary summary;
  Strings titles;
  Strings failures;
  for (const fs::path& folder : folders) {
    if (!os::exists(folder / plan_name))
      throw input_error("{} is not an experiment's output: it has no {}", folder.string(),
                        plan_name);
    const std::string prefix =
        folders.size() > 1 ? os::real_path(folder).filename().string() + ": " : "";
    if (const auto failure = os::try_read_file(folder / failure_name))
      failures.push_back(prefix + trim(*failure));
    Strings names = os::visible_names(folder);
    std::ranges::sort(names);
    for (const std::string& name : names) {
      const fs::path file = folder / name / run_name;
      if (!os::exists(file)) continue;
      Run run = at_place(file.string(), [&] { return parse_run(os::read_file(file)); });
      Labels labels = run.header.suite.labels;
      if (!contains(titles, labels[experiment_label])) titles.push_back(labels[experiment_label]);
      summary.add(prefix + labels[run_label], std::move(run));
    }
  }
  Strings benchmarks;
  for (const auto& [name, run] : summary.runs) {
    if (!run.measurements.empty() && !contains(benchmarks, run.measurements.front().id))
      benchmarks.push_back(run.measurements.front().id);
    if (!are_comparable(run.header, summary.runs.front().run.header))
      add_once(summary.warnings, std::string("these runs differ in their machine or toolchain"));
  }
  if (benchmarks.size() > 1)
    summary.warnings.push_back("these runs did different work: " + join(benchmarks, ", "));
  for (const std::string& warning : summary.warnings) sink.warn(warning);
  summary.title = titles.empty() ? "Experiment" : join(titles, ", ");
  summary.failure = join(failures, "\n");
  return summary;
}

}  // namespace benched
