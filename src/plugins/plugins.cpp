#include "benched/plugins/plugins.h"

#include <nlohmann/json.hpp>
#include <set>

#include "benched/base/log.h"
#include "benched/base/unicode.h"
#include "benched/base/version.h"
#include "benched/model/json_values.h"
#include "benched/os/interrupt.h"
#include "benched/store/document.h"

namespace benched {
namespace {

constexpr double default_timeout_seconds = 60;

Json to_json(const HookedProgram& program) {
  return {{"kind", program.kind},
          {"name", program.name},
          {"side", text_or_null(program.side)},
          {"program", program.program},
          {"arguments", program.arguments},
          {"environment", program.environment}};
}

/// A mistyped key would otherwise be a change that silently does not happen.
void allow_only(const Json& answer, const Strings& keys) {
  for (const auto& [key, value] : answer.items()) {
    if (contains(keys, key) || (key == "protocol" && value == plugin_protocol)) continue;
    throw input_error(
        "its answer has '{}': {}, and may only have {}", key, shorten(value.dump(), 40),
        join_known({join(keys, ", "), fmt::format("protocol: {}", plugin_protocol)}, " and "));
  }
}

template <class Type>
void take_if_given(const Json& answer, const char* key, const char* shape, Type& setting) {
  try {
    if (answer.contains(key)) setting = answer.at(key).get<Type>();
  } catch (const Json::exception& error) {
    log_debug("reading '{}' in a plugin's answer: {}", key, error.what());
    throw input_error("'{}' in its answer must be {}", key, shape);
  }
}

Run checked_replacement(const Run& run, Json document) {
  // Unlike the document's own type, this one finds a key among very many quickly.
  const nlohmann::json given = nlohmann::json(document).flatten();
  for (const auto& [place, value] : given.items()) {
    const std::size_t samples = place.rfind("/samples/0");
    if (samples != std::string::npos && place.starts_with("/measurements/"))
      document[Json::json_pointer(place.substr(0, samples))].emplace("stats", Json::object());
  }
  Run replacement = parse_run(dump_json(document, Layout::one_line), Trust::as_it_is);
  const Json understood = to_json(replacement);
  for (const auto& [place, value] : given.items()) {
    const bool is_blank = value.is_null() || value == false || value == nlohmann::json("");
    if (!is_blank && !understood.contains(Json::json_pointer(place)))
      throw input_error("a run has no place for {}; use the suite's or the subject's labels",
                        place);
  }
  const Json before = to_json(run.header);
  const Json after = to_json(replacement.header);
  // Selectors, pairs and batches rest on these.
  for (const char* key :
       {"run_id", "started_at", "kind", "origin", "pair", "batch", "shards", "accepted"}) {
    if (before.value(key, Json()) != after.value(key, Json()))
      throw input_error("it may not change the run's {}", key);
  }
  for (Measurement& measurement : replacement.measurements) {
    for (auto& [name, measure] : measurement.measures) summarize(measure);
  }
  conclude(replacement);
  if (run.header.status != RunStatus::success && replacement.header.status != run.header.status)
    throw input_error("it may not change the status of a run that did not succeed");
  return replacement;
}

}  // namespace

bool Plugins::has(Hook hook) const {
  return std::ranges::any_of(config_->plugins,
                             [&](const auto& entry) { return contains(entry.second.hooks, hook); });
}

void Plugins::before_benchmark(HookedProgram& program) {
  call(
      Hook::before_benchmark, [&] { return to_json(program); },
      [&](const Json& answer) {
        allow_only(answer, {"arguments", "environment"});
        take_if_given(answer, "arguments", "a list of strings", program.arguments);
        os::Variables changed;
        take_if_given(answer, "environment", "an object of strings", changed);
        changed.merge(program.environment);
        program.environment = std::move(changed);
      });
}

void Plugins::after_benchmark(const HookedProgram& program, const ProgramEnd& end) {
  call_afterwards(Hook::after_benchmark, [&] {
    Json message = to_json(program);
    message["exit_code"] = or_null(end.exit_code);
    message["error"] = text_or_null(end.error);
    message["results"] = Json::array();
    for (const Measurement& result : end.results) message["results"].push_back(to_json(result));
    return message;
  });
}

void Plugins::enrich_run(Run& run) {
  if (failure_) return;
  call_afterwards(
      Hook::enrich_run, [&] { return Json{{"run", to_json(run)}}; },
      [&](const Json& answer) {
        allow_only(answer, {"run"});
        if (answer.contains("run")) run = checked_replacement(run, answer.at("run"));
      });
}

void Plugins::after_store(const Run& run) {
  if (failure_) return;
  call_afterwards(Hook::after_store, [&] {
    const Location& store = config_->results;
    const std::string place = store.is_folder() ? store.path : store.title();
    return Json{{"run", to_json(run)},
                {"store", place},
                {"location",
                 place + (store.scheme == "git" ? ":" : "/") + document_name(key_of(run.header))}};
  });
}

Strings Plugins::before_report(Json runs) {
  const auto ids = [&] {
    Strings all;
    for (const Json& run : runs) all.push_back(run.at("run_id"));
    return all;
  };
  call(
      Hook::before_report, [&] { return Json{{"runs", runs}}; },
      [&](const Json& answer) {
        allow_only(answer, {"keep"});
        Strings kept = ids();
        take_if_given(answer, "keep", "a list of run ids", kept);
        std::set<std::string> left(kept.begin(), kept.end());
        for (const Json& run : std::exchange(runs, Json::array())) {
          if (left.erase(run.at("run_id").get<std::string>()) > 0) runs.push_back(run);
        }
        if (!left.empty()) throw input_error("the report has no run '{}' to keep", *left.begin());
      });
  return ids();
}

void Plugins::after_report(const std::vector<fs::path>& files) {
  call_afterwards(Hook::after_report, [&] {
    Strings paths;
    for (const fs::path& file : files) paths.push_back(os::real_path(file));
    return Json{{"files", paths}};
  });
}

void Plugins::call(Hook hook, const std::function<Json()>& ask,
                   const std::function<void(const Json&)>& take) {
  for (const auto& [name, plugin] : config_->plugins) {
    if (!contains(plugin.hooks, hook) || os::interrupt_signal() != 0) continue;
    Json message{{"protocol", plugin_protocol},
                 {"benched_version", program_version()},
                 {"plugin", name},
                 {"hook", name_of(hook)}};
    message.update(ask());
    try {
      const Json answer = exchange(name, plugin, message);
      if (take && !answer.empty()) take(answer);
    } catch (const Error& error) {
      if (!failure_)
        failure_ =
            system_error("the plugin '{}' failed in {}: {}", name, name_of(hook), error.what());
      // Each of the others may still have something to undo.
      if (hook != Hook::after_benchmark) throw Error(*failure_);
    }
  }
}

void Plugins::call_afterwards(Hook hook, const std::function<Json()>& ask,
                              const std::function<void(const Json&)>& take) {
  try {
    call(hook, ask, take);
  } catch (const std::exception& error) {
    if (!failure_) failure_.emplace(ErrorKind::system, error.what());
  }
}

Json Plugins::exchange(const std::string& name, const PluginConfig& plugin, const Json& message) {
  const os::TemporaryFolder scratch;
  const os::Process process =
      os::with_words({.working_directory = config_->root,
                      .output = os::Output::capture,
                      .timeout_seconds = plugin.timeout.value_or(default_timeout_seconds),
                      .input = scratch.path() / "message.json"},
                     plugin.words);
  os::write_file(process.input, dump_json(message, Layout::one_line) + "\n");
  const os::Outcome outcome = os::Launcher().run(process);

  if (!outcome.succeeded()) throw input_error("it {}", outcome.explain());
  if (const std::string said = outcome.complaint(); !said.empty()) sink_->note(name + ": " + said);
  if (trim(outcome.output).empty()) return Json::object();
  Json answer =
      at_place("its stdout is not one JSON document", [&] { return parse_json(outcome.output); });
  if (!answer.is_object()) throw input_error("its answer must be a JSON object");
  return answer;
}

}  // namespace benched
