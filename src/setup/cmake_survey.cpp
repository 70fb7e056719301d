#include <array>
#include <set>

#include "benched/checkout/build.h"
#include "benched/os/file_changes.h"
#include "cache_settings.h"
#include "cmake_presets.h"
#include "project_survey.h"
#include "switch_search.h"

namespace benched {
namespace {

bool may_download(const fs::path& source) {
  const auto is_listing = [](const std::string& name) {
    return name == "CMakeLists.txt" || name.ends_with(".cmake");
  };
  return std::ranges::any_of(os::files_below(source, is_listing), [](const fs::path& file) {
    const std::string code = to_lower(os::read_or_empty(file));
    return std::ranges::any_of(
        std::array{"fetchcontent", "externalproject", "cpmaddpackage", "(download",
                   "submodule update", "huntergate", "vcpkg", "conan"},
        [&](const char* mark) { return has_substring(code, mark); });
  });
}

/// An optimized one before others, then one with benchmarks, then the newest.
std::optional<CMakeTree> users_tree(const fs::path& root, const fs::path& source,
                                    const std::vector<fs::path>& executables) {
  std::vector<CMakeTree> trees;
  for (const char* glob :
       {"CMakeCache.txt", "*/CMakeCache.txt", "*/*/CMakeCache.txt", "*/*/*/CMakeCache.txt"}) {
    for (const fs::path& cache : os::expand_glob(root / glob)) {
      CMakeTree tree(cache.parent_path());
      if (os::real_path(tree.cached("CMAKE_HOME_DIRECTORY")) == source)
        trees.push_back(std::move(tree));
    }
  }
  if (trees.empty()) return std::nullopt;
  return std::move(*std::ranges::max_element(trees, {}, [&](const CMakeTree& tree) {
    const auto is_its = [&](const fs::path& file) {
      return CMakeTree::folder_above(file) == tree.folder();
    };
    return std::tuple(is_optimized_tree(tree), std::ranges::any_of(executables, is_its),
                      os::write_time(tree.folder() / "CMakeCache.txt"));
  }));
}

/// How to configure: the start of the command, and the value of each -D option, for the shell.
struct Configuration {
  std::string start;
  Settings settings;
  std::string build_type = "Release";
  std::string generator;
};

Configuration from_preset(const Preset& preset, const fs::path& source, Survey& survey) {
  survey.notes.push_back(fmt::format("using the preset {}", preset.name));
  Configuration wanted{.start = fmt::format("cmake {}--preset {}",
                                            source == "." ? "" : "-S " + shell_word(source) + " ",
                                            shell_word(preset.name)),
                       .generator = preset.generator};
  if (preset.is_optimized()) {
    wanted.build_type = preset.variables.at("CMAKE_BUILD_TYPE");
  } else {
    wanted.settings["CMAKE_BUILD_TYPE"] = wanted.build_type;
  }
  return wanted;
}

Configuration from_tree(const std::optional<CMakeTree>& tree, const fs::path& root,
                        const fs::path& source, Survey& survey) {
  Configuration wanted{"cmake -S " + shell_word(source)};
  std::string flags;
  if (tree) {
    survey.notes.push_back(fmt::format("taking the settings of {}, which stays as it is",
                                       os::display_path(tree->folder())));
    wanted.settings = given_settings(*tree, root, survey.warnings);
    wanted.generator = tree->cached("CMAKE_GENERATOR");
    if (wanted.generator != "Unix Makefiles") wanted.start += " -G " + shell_word(wanted.generator);
    if (is_optimized_type(tree->cached("CMAKE_BUILD_TYPE")))
      wanted.build_type = tree->cached("CMAKE_BUILD_TYPE");
    if (wanted.settings.contains("CMAKE_CXX_FLAGS")) flags = trim(tree->cached("CMAKE_CXX_FLAGS"));
  }
  wanted.settings["CMAKE_BUILD_TYPE"] = wanted.build_type;
  wanted.settings.erase("CMAKE_CXX_FLAGS");
  if (!flags.empty()) {
    wanted.settings["CMAKE_CXX_FLAGS"] = fmt::format(
        "\"$CXXFLAGS {}\"", replace_all(within_double_quotes(flags), root.native() + "/", "$PWD/"));
  }
  return wanted;
}

/// A folder that no preset made, as with Conan's, has settings that no preset of the project has.
const Preset* preset_to_use(const std::vector<Preset>& presets,
                            const std::optional<CMakeTree>& tree) {
  if (presets.empty()) return nullptr;
  const auto maker =
      tree ? std::ranges::find(presets, tree->folder(), &Preset::build_folder) : presets.end();
  if (maker != presets.end())
    return maker->is_optimized() && !has_substring(presets.front().name, "bench") ? &*maker
                                                                                  : presets.data();
  const bool needs_more = tree && (!tree->cached("CMAKE_TOOLCHAIN_FILE").empty() ||
                                   !tree->cached("CMAKE_PREFIX_PATH").empty());
  return needs_more ? nullptr : presets.data();
}

Needs needs_of(const Trial& trial, const Preset* preset, const Configuration& wanted) {
  Needs needs{
      .packages = {"cmake", "g++", wanted.generator.starts_with("Ninja") ? "ninja-build" : "make"},
      .cmake = std::max(trial.least_cmake,
                        preset != nullptr ? preset->least_cmake() : trial.least_cmake)};
  Settings settings = trial.settings;
  if (preset != nullptr) settings.insert(preset->variables.begin(), preset->variables.end());
  const std::string compiler = fs::path(settings["CMAKE_CXX_COMPILER"]).filename();
  if (matches_regex(R"(^(clang|g)\+\+(-[0-9]+)?$)", compiler)) {
    needs.compiler = compiler.starts_with("clang") ? "clang" : "g++";
    needs.compiler_version =
        static_cast<int>(parse_integer(split(compiler, '-').back()).value_or(0));
  } else {
    needs.usual_gcc = trial.gcc_version;
  }
  std::set<std::string> packages = trial.packages;
  const bool links_installed = std::ranges::any_of(trial.benchmarks, [](const auto& one) {
    return one.second.libraries.contains("-lbenchmark");
  });
  if (packages.erase("benchmark") > 0 || links_installed ||
      trial.settings.contains("FETCHCONTENT_TRY_FIND_PACKAGE_MODE"))
    needs.packages.emplace_back("libbenchmark-dev");
  for (const char* given : {"Threads", "Git", "OpenMP", "benched"}) packages.erase(given);
  needs.others.assign(packages.begin(), packages.end());
  return needs;
}

/// Each option that it takes over may bring others into view.
Trial with_users_options(CMakeTrials& trials, const CMakeTree& tree, const fs::path& root,
                         Trial trial, Survey& survey) {
  for (std::set<std::string> seen;;) {
    Settings settings = trial.settings;
    for (const auto& [name, value] : changed_settings(tree, trial.cache, root, survey.warnings)) {
      if (seen.insert(name).second) settings.try_emplace(name, value);
    }
    if (settings == trial.settings) return trial;
    trial = trials.configure(settings);
  }
}

/// A search passes over programs with tests, so where there are no others, they are named.
Strings paths_of(const CMakeModel& benchmarks) {
  Strings paths;
  for (const auto& [name, target] : benchmarks) {
    if (std::ranges::none_of(target.libraries,
                             [](const std::string& one) {
                               return one.starts_with("libgtest") || one.starts_with("-lgtest");
                             }) ||
        !has_substring(to_lower(name), "test") || target.file.is_absolute())
      return {own_build_folder};
    paths.push_back(own_build_folder / target.file);
  }
  return paths.empty() ? Strings{own_build_folder} : paths;
}

std::string obstacle_in(const SwitchSearch& search, const Settings& given, const fs::path& source) {
  const std::string place = source == "." ? "" : " in " + source.native();
  if (search.best.failure.empty())
    return join_known(
        {fmt::format("no CMake target{} links Google Benchmark", place), join(search.tried, ", ")},
        ", even with ");
  Strings switches;
  for (const auto& [name, value] : search.best.settings) {
    if (!given.contains(name)) switches.push_back(fmt::format("{}={}", name, value));
  }
  return fmt::format(
      "{}: {}",
      join_known({"CMake cannot configure the project" + place, join(switches, ", ")}, " with "),
      search.best.failure);
}

}  // namespace

Survey survey_cmake(const fs::path& root, const fs::path& source,
                    const std::vector<fs::path>& executables, Sink& sink) {
  const fs::path top = os::real_path(root / source);
  const std::optional<CMakeTree> tree = users_tree(root, top, executables);
  const std::vector<Preset> presets = usable_presets(top);
  const Preset* preset = preset_to_use(presets, tree);
  Survey survey;
  const Configuration wanted = preset != nullptr ? from_preset(*preset, source, survey)
                                                 : from_tree(tree, root, source, survey);
  if (may_download(top))
    sink.note("configuring with CMake, which may download this project's dependencies");
  Strings fixed;
  for (const auto& [name, value] : preset != nullptr ? preset->variables : Settings())
    fixed.push_back(name);
  CMakeTrials trials(root, wanted.start, fixed, sink);
  Trial start = trials.configure(wanted.settings);
  if (tree && preset == nullptr)
    start = with_users_options(trials, *tree, root, std::move(start), survey);

  const SwitchSearch search = search_switches(trials, start);
  survey.benchmark_paths = paths_of(search.best.benchmarks);
  survey.build_steps = {configure_command(wanted.start, own_build_folder, search.best.settings),
                        fmt::format("cmake --build {} --config {} --target $BENCHED_TARGETS",
                                    own_build_folder, wanted.build_type)};
  survey.needs = needs_of(search.best, preset, wanted);
  for (const auto& [name, target] : search.best.benchmarks) survey.targets.push_back(name);
  survey.has_failed = !search.best.failure.empty();
  if (survey.targets.empty()) survey.obstacle = obstacle_in(search, start.settings, source);
  return survey;
}

}  // namespace benched
