#include "config_file.h"

#include "benched/base/enum_names.h"
#include "benched/base/units.h"
#include "table_reader.h"

namespace benched {
namespace {

void read_identity(TableReader& table, const fs::path& root, IdentityConfig& identity) {
  table.text("name", identity.name);
  read_folder(table, "path", root, identity.path);
  table.text("repository", identity.repository);
  table.text("version", identity.version);
  table.text("revision", identity.revision);
  table.text("branch", identity.branch);
  table.text("distribution", identity.distribution);
  table.flag("dirty", identity.dirty);
  table.pairs("labels", identity.labels);
  if (identity.path.empty() && !identity.repository.empty() &&
      os::is_folder(resolve(root, identity.repository))) {
    identity.path = os::real_path(resolve(root, std::exchange(identity.repository, "")));
  }
}

void read_executable(TableReader& table, const fs::path& root, ExecutableConfig& executable) {
  table.require("match");
  table.text("match", executable.match);
  read_folder(table, "working_directory", root, executable.working_directory);
  table.texts("args", executable.args);
  table.pairs("env", executable.env);
  table.choice("isolation", {"benchmark", "executable"}, executable.isolation);
  table.duration("timeout", executable.timeout);
  table.text("test_cases", executable.test_cases);
  if (table.is_flag("exclude")) {
    std::optional<bool> excluded;
    table.flag("exclude", excluded);
    executable.excluded = excluded == true;
  } else {
    table.texts("exclude", executable.excluded_globs);
  }
}

void read_step(TableReader& table, const std::string& key, CommandConfig::Step& step) {
  table.is_text(key) ? table.text(key, step.script) : table.texts(key, step.words);
}

void read_command(TableReader& table, const fs::path& root, CommandConfig& command) {
  table.require("name");
  table.text("name", command.name);
  table.require("command");
  table.words("command", command.words);
  table.table("parameters", [&](TableReader& parameters) {
    for (const std::string& name : parameters.keys()) {
      parameters.choices(name, command.parameters[name]);
    }
  });
  command.working_directory = command.home = root;
  read_folder(table, "working_directory", root, command.working_directory);
  table.pairs("env", command.env);
  table.count("warmup", command.warmup);
  read_step(table, "setup", command.setup);
  read_step(table, "teardown", command.teardown);
  table.duration("timeout", command.timeout);
  table.text("results", command.results);
}

void read_measure(TableReader& table, MeasureConfig& measure) {
  table.choice("better", {"lower", "higher"}, measure.better);
  table.choice("aggregate", {"mean", "median", "min", "max", "p95"}, measure.aggregate);
  std::string unit;
  table.text("unit", unit);
  if (table.has("unit")) measure.unit = unit;
}

void read_gate(TableReader& table, GateConfig& gate) {
  table.texts("fail_if", gate.fail_if);
  table.flag("significant", gate.significant);
  table.quantity("confidence", gate.confidence);
  table.each_table("rules", [&](TableReader& entry) {
    GateRuleConfig& rule = gate.rules.emplace_back();
    entry.require("benchmark");
    entry.text("benchmark", rule.benchmark);
    entry.require("fail_if");
    entry.texts("fail_if", rule.fail_if);
  });
}

void read_preset(TableReader& table, ReportPreset& preset) {
  table.texts("benchmark", preset.benchmarks);
  table.texts("metric", preset.metrics);
  table.choice("view", {"overview", "trend", "comparison", "scaling"}, preset.view);
  table.count("latest", preset.latest, 1);
  std::optional<bool> per_benchmark;
  table.flag("latest_per_benchmark", per_benchmark);
  preset.latest_per_benchmark = per_benchmark == true;
  if (preset.latest_per_benchmark) table.refuse("latest", "with latest_per_benchmark");
}

void read_plugin(TableReader& table, PluginConfig& plugin) {
  table.require("command");
  table.words("command", plugin.words);
  table.require("hooks");
  Strings hooks;
  table.texts("hooks", hooks);
  table.check("hooks", [&] {
    for (const std::string& hook : hooks) plugin.hooks.push_back(parse_enum<Hook>(hook));
  });
  table.duration("timeout", plugin.timeout);
}

void read_variant(TableReader& table, const fs::path& root, VariantConfig& variant) {
  table.table("build", [&](TableReader& build) { build.text("command", variant.build_command); });
  table.pairs("env", variant.env);
  Strings paths;
  table.texts("benchmark_paths", paths);
  for (const std::string& path : paths) variant.benchmark_paths.push_back(resolve(root, path));
}

void read_size(TableReader& top, const char* key, double& bytes) {
  std::string written;
  top.quantity(key, written);
  top.check(key, [&] {
    const Quantity size = parse_quantity(written).value_or(Quantity{-1});
    if (size.value != 0 && (size.value < 0 || size.unit != "B"))
      throw input_error("'{}' is not a size, such as \"2GiB\", or 0 to keep none", written);
    bytes = size.value;
  });
}

void read_store(TableReader& top, Config& config) {
  std::string written;
  top.text("results_dir", written);
  if (written.starts_with("~/")) written = resolve(config.root, written);
  if (!written.empty()) {
    config.results = at_place(config.place_of("results_dir"),
                              [&] { return parse_location(written, config.root); });
  }
  top.pairs("storage_options", config.storage_options.values);
  if (config.results.uses_rclone()) config.storage_options.scheme = config.results.scheme;
}

void read_top(TableReader& top, Config& config) {
  const fs::path& root = config.root;
  Strings paths{"build"};
  top.texts("benchmark_paths", paths);
  config.has_default_paths = !top.has("benchmark_paths");
  config.benchmark_paths.clear();
  for (const std::string& path : paths) config.benchmark_paths.push_back(resolve(root, path));
  read_store(top, config);
  read_folder(top, "cache_dir", root, config.cache_dir);
  read_size(top, "keep_builds", config.kept_bytes);
  read_size(top, "cache_size", config.cache_bytes);
  top.table("build", [&](TableReader& table) { table.text("command", config.build_command); });
  top.text("machine", config.machine);
  top.table("suite", [&](TableReader& table) { read_identity(table, root, config.suite); });
  top.table("subject", [&](TableReader& table) { read_identity(table, root, config.subject); });
  top.each_table("executables", [&](TableReader& table) {
    read_executable(table, root, config.executables.emplace_back());
  });
  top.each_table("commands", [&](TableReader& table) {
    read_command(table, root, config.commands.emplace_back());
  });
  top.table("aliases", [&](TableReader& table) {
    table.pairs("benchmarks", config.aliases.benchmarks);
    table.pairs("parameters", config.aliases.parameters);
  });
  top.pairs("env", config.env);
  top.flag("count", config.counts);
  top.texts("skip_messages", config.skip_messages);
  top.check("skip_messages", [&] {
    if (contains(config.skip_messages, ""))
      throw input_error("an empty text would skip every error");
  });
  top.is_text("launcher") ? top.words("launcher", config.launcher)
                          : top.texts("launcher", config.launcher);
  top.table("measures", [&](TableReader& measures) {
    for (const std::string& name : measures.keys()) {
      measures.table(name, [&](TableReader& table) { read_measure(table, config.measures[name]); });
    }
  });
  top.table("reports", [&](TableReader& reports) {
    for (const std::string& name : reports.keys()) {
      reports.table(name, [&](TableReader& table) { read_preset(table, config.reports[name]); });
    }
  });
  top.table("plugins", [&](TableReader& plugins) {
    for (const std::string& name : plugins.keys()) {
      plugins.table(name, [&](TableReader& table) { read_plugin(table, config.plugins[name]); });
    }
  });
  top.table("variants", [&](TableReader& variants) {
    variants.check("all",
                   [] { throw input_error("that name stands for every variant; take another"); });
    for (const std::string& name : variants.keys()) {
      variants.table(name,
                     [&](TableReader& table) { read_variant(table, root, config.variants[name]); });
    }
  });
  top.table("gate", [&](TableReader& table) { read_gate(table, config.gate); });
}

}  // namespace

bool configures_benched(const fs::path& pyproject) {
  // Other tools' settings may be in any state, so a file that never mentions benched is not parsed.
  return has_substring(os::read_or_empty(pyproject), "benched") &&
         parse_toml(pyproject)["tool"]["benched"].is_table();
}

void read_config_file(Config& config) {
  const toml::table document = parse_toml(config.file);
  const std::string file = os::display_path(config.file);
  const auto read = [&](TableReader& top) { read_top(top, config); };
  if (const toml::table* nested = document["tool"]["benched"].as_table()) {
    TableReader::read_table(*nested, file, "tool.benched.", read);
  } else if (config.file.filename() == "pyproject.toml") {
    throw input_error("{} has no [tool.benched] table", file);
  } else {
    TableReader::read_table(document, file, "", read);
  }
}

}  // namespace benched
