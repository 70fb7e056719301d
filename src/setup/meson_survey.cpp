#include <nlohmann/json.hpp>

#include "benched/checkout/build.h"
#include "benched/model/json.h"
#include "project_survey.h"
#include "switch_search.h"

namespace benched {
namespace {

/// Those that the user gave to their own build folder, for an optimized build.
std::string meson_options(const fs::path& root, Survey& survey) {
  std::map<std::string, std::string> options;
  for (const fs::path& record : os::expand_glob(root / "*/meson-private/cmd_line.txt")) {
    survey.notes.push_back("taking the settings of " +
                           os::display_path(record.parent_path().parent_path()));
    for (const std::string& line : split_lines(os::read_or_empty(record))) {
      const std::size_t equals = line.find(" = ");
      if (equals != std::string::npos) options[line.substr(0, equals)] = line.substr(equals + 3);
    }
    break;
  }
  for (const char* name :
       {"buildtype", "optimization", "debug", "b_sanitize", "b_coverage", "backend"})
    options.erase(name);
  std::string text = "--buildtype=release";
  for (const auto& [name, value] : options) {
    if (!name.ends_with("_file")) {
      text += " \\\n  " + shell_word(fmt::format("-D{}={}", name, value));
      continue;
    }
    // A list, as Python prints it.
    for (const std::string& file :
         split_words(replace_all(value.substr(1, value.size() - 2), "', '", "' '")))
      text += fmt::format(" \\\n  --{} {}", replace_all(name, "_", "-"), shell_word(file));
  }
  return text;
}

/// The project's own options that seem to build its benchmarks.
Strings meson_switches(const fs::path& build_folder) {
  Strings switches;
  for (const Json& option :
       Json::parse(os::read_or_empty(build_folder / "meson-info/intro-buildoptions.json"), nullptr,
                   false)) {
    const std::string name = option.is_object() ? option.value("name", "") : "";
    if (!turns_benchmarks_on(name) || has_substring(name, ":")) continue;
    switches.push_back(
        fmt::format("-D{}={}", name, option.value("type", "") == "boolean" ? "true" : "enabled"));
  }
  return switches;
}

}  // namespace

Survey survey_meson(const fs::path& root, const fs::path& source, Sink& sink) {
  Survey survey{.benchmark_paths = {own_build_folder},
                .needs = {{"meson", "g++", "pkg-config", "libbenchmark-dev"}}};
  if (!os::expand_glob(root / source / "subprojects/*.wrap").empty())
    sink.note("setting up with Meson, which may download this project's subprojects");
  std::string options = join_known(
      {source == "." ? "" : shell_word(source), meson_options(root / source, survey)}, " ");
  os::Launcher launcher;
  Strings switches;
  const auto set_up = [&] {
    const os::TemporaryFolder folder;
    const auto log = try_step(fmt::format("meson setup {} {}", shell_word(folder.path()), options),
                              root, launcher, sink);
    survey.targets = benchmark_targets(folder.path());
    survey.has_failed = log.has_value();
    if (log) {
      const std::size_t error = log->find("ERROR: ");
      survey.obstacle =
          "Meson cannot set the project up: " +
          split_lines(log->substr(error != std::string::npos ? error : 0) + "\n").front();
    }
    return meson_switches(folder.path());
  };
  switches = set_up();
  if (survey.targets.empty() && !switches.empty()) {
    options += " " + join(switches, " ");
    set_up();
  }
  if (survey.targets.empty() && !survey.has_failed)
    survey.obstacle =
        join_known({"no Meson target links Google Benchmark", join(switches, " ")}, ", even with ");
  survey.build_steps = {
      fmt::format("meson setup {} {}", own_build_folder, options),
      fmt::format("ninja -C {} -j $BENCHED_JOBS $BENCHED_TARGETS", own_build_folder)};
  return survey;
}

}  // namespace benched
