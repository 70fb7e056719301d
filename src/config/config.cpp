#include "benched/config/config.h"

#include <array>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/os/git.h"
#include "config_file.h"
#include "spelled_out.h"

namespace benched {
namespace {

fs::path find_config_file(const fs::path& start) {
  for (const fs::path& folder : os::ancestors(start)) {
    if (os::exists(folder / "benched.toml")) return folder / "benched.toml";
  }
  for (const fs::path& folder : os::ancestors(start)) {
    if (configures_benched(folder / "pyproject.toml")) return folder / "pyproject.toml";
  }
  return {};
}

/// Lets commands find the same history from a subfolder, with no config to mark the top.
fs::path find_project_root(const fs::path& start) {
  const auto checkout = os::checkout_root(start);
  for (const fs::path& folder : os::ancestors(start)) {
    if (checkout && !os::is_within(folder, *checkout)) break;
    const bool is_project = folder == start || os::exists(folder / "CMakeLists.txt");
    if (!checkout && !is_project) continue;
    if (os::is_folder(folder / ".benched")) return folder;
    // Beside conf.py, build/ holds Sphinx's pages.
    if (is_project && os::is_folder(folder / "build") && !os::exists(folder / "conf.py"))
      return folder;
  }
  return checkout.value_or(start);
}

void apply_variables(IdentityConfig& identity, const std::string& prefix) {
  const auto apply = [&](const char* name, std::string& setting) {
    setting = os::variable(prefix + name).value_or(setting);
  };
  apply("NAME", identity.name);
  apply("REPOSITORY", identity.repository);
  apply("VERSION", identity.version);
  apply("REVISION", identity.revision);
  apply("BRANCH", identity.branch);
  apply("DISTRIBUTION", identity.distribution);
  if (const auto path = os::variable(prefix + "PATH")) identity.path = os::real_path(*path);
}

void apply_variables(Config& config) {
  if (const auto paths = os::variable("BENCHED_BENCHMARK_PATHS")) {
    config.benchmark_paths.clear();
    config.has_default_paths = false;
    for (const std::string& path : split(*paths, ':')) {
      if (!path.empty()) config.benchmark_paths.push_back(fs::absolute(path).lexically_normal());
    }
  }
  if (const auto place = os::variable("BENCHED_RESULTS_DIR")) {
    config.results =
        at_place("BENCHED_RESULTS_DIR", [&] { return parse_location(*place, fs::current_path()); });
  }
  if (const auto folder = os::variable("BENCHED_CACHE_DIR"))
    config.cache_dir = os::real_path(*folder);
  config.machine = os::variable("BENCHED_MACHINE").value_or(config.machine);
  apply_variables(config.suite, "BENCHED_SUITE_");
  apply_variables(config.subject, "BENCHED_SUBJECT_");
}

void apply_variant(Config& config, const std::string& name) {
  const VariantConfig& settings = config.variants.at(name);
  config.variant = name;
  if (!settings.build_command.empty()) config.build_command = settings.build_command;
  if (!settings.benchmark_paths.empty()) {
    config.benchmark_paths = settings.benchmark_paths;
    config.has_default_paths = false;
  }
  for (const auto& [key, value] : settings.env) config.env[key] = value;
}

}  // namespace

std::vector<Config> Config::with_variants(const Strings& names) const {
  if (names.empty()) return {*this};
  Strings known;
  for (const auto& [name, settings] : variants) known.push_back(name);
  std::vector<Config> chosen;
  for (const std::string& glob : names) {
    Strings matches = known;
    std::erase_if(
        matches, [&](const std::string& name) { return glob != "all" && !glob_match(glob, name); });
    if (matches.empty())
      throw input_error("--variant: the config has no [variants.{}]{}",
                        glob == "all" ? "NAME" : glob,
                        known.empty() ? "" : "; it has " + join(known, ", "));
    for (const std::string& name : matches) {
      if (std::ranges::count(chosen, name, &Config::variant) == 0)
        apply_variant(chosen.emplace_back(*this), name);
    }
  }
  return chosen;
}

fs::path Config::checkout() const { return os::checkout_root(root).value_or(root); }

fs::path Config::project_cache() const { return cache_dir / sha256(root.native()).substr(0, 12); }

bool Config::is_kept_by_benched(const fs::path& path) const {
  const fs::path results_folder = results.is_folder() ? fs::path(results.path) : own_folder();
  return std::ranges::any_of(std::array{own_folder(), results_folder, cache_dir},
                             [&](const fs::path& folder) {
                               // A folder that holds the project itself cannot be all benched's.
                               return os::is_within(path, folder) && !os::is_within(root, folder);
                             });
}

os::Secrets Config::secrets() const {
  os::Secrets all(os::inherited_variables(), spelled_out_in(*this));
  all.add(env);
  for (const auto& [name, settings] : variants) all.add(settings.env);
  for (const ExecutableConfig& executable : executables) all.add(executable.env);
  for (const CommandConfig& command : wanted_commands()) all.add(command.env);
  return all;
}

std::string Config::place_of(const std::string& key) const {
  return fmt::format("{}: {}", os::display_path(file), key);
}

Config load_config(const std::optional<std::string>& file) {
  const auto named = file ? file : os::variable("BENCHED_CONFIG");
  Config config;
  config.file = named ? fs::current_path() / *named : find_config_file(fs::current_path());
  config.root = config.file.empty() ? find_project_root(fs::current_path())
                                    : os::real_path(config.file.parent_path());
  config.benchmark_paths = {config.root / "build"};
  config.results.path = config.own_folder() / "results";
  const fs::path home = os::variable("HOME").value_or(config.own_folder());
  config.cache_dir =
      os::real_path(fs::path(os::variable("XDG_CACHE_HOME").value_or(home / ".cache")) / "benched");
  // As in a container that runs as another user.
  if (!os::why_not_writable(config.cache_dir).empty())
    config.cache_dir = config.own_folder() / "cache";
  if (!config.file.empty()) read_config_file(config);
  apply_variables(config);
  return config;
}

}  // namespace benched
