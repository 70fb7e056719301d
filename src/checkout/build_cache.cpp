#include "benched/checkout/build_cache.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/checkout/build.h"
#include "benched/checkout/cache_upkeep.h"
#include "benched/checkout/mirrors.h"
#include "benched/checkout/revisions.h"
#include "benched/os/binary.h"
#include "benched/os/git_program.h"
#include "benched/project/cmake_tree.h"
#include "benched/project/sources.h"
#include "stale_products.h"
#include "surroundings.h"

namespace benched {
namespace {

std::multimap<std::string, fs::path> runnable_products(const SourceCopy& copy) {
  std::multimap<std::string, fs::path> products;
  for (const fs::path& file : copy.products()) {
    if (os::is_executable_file(file) && !contains(file, "CMakeFiles"))
      products.emplace(file.filename(), file);
  }
  return products;
}

/// The configured paths where the build made them, and otherwise the whole project.
std::vector<fs::path> benchmark_paths(const BuiltCheckout& built, const Config& config) {
  std::vector<fs::path> paths;
  for (const fs::path& configured : config.benchmark_paths) {
    const fs::path path = built.copy_of(configured);
    if (path != configured && (os::exists(path) || !os::expand_glob(path).empty()))
      paths.push_back(path);
  }
  return paths.empty() ? std::vector{built.copy_of(config.root)} : paths;
}

/// A build that names the user's own checkout would measure today's subject under each old name.
void require_movable(const Config& config, const fs::path& subject) {
  if (os::is_within(config.root, subject)) return;
  const auto check = [&](const std::string& place, const std::string& text) {
    if (!has_substring(text, subject.native()) || has_substring(text, "BENCHED_SUBJECT_PATH"))
      return;
    throw input_error(
        "{} names the subject's own checkout, {}, so each build would get today's code; take its "
        "place from $BENCHED_SUBJECT_PATH, or use a relative path",
        place, subject.string());
  };
  check(config.place_of("build.command"), config.build_command);
  for (const char* name : {"CMakeLists.txt", "Makefile", "meson.build"})
    check(name, os::read_or_empty(config.root / name));
}

/// Each name is looked up in every folder of PATH, since the first may be a link to ccache.
std::vector<fs::path> compilers_of(const Config& config) {
  os::Variables variables = os::inherited_variables();
  for (const auto& [name, value] : config.env) variables[name] = value;
  Strings names =
      split_words(fmt::format("{} {} c++ cc g++ clang++", variables["CXX"], variables["CC"]));
  for (const std::string& word : split_words(config.build_command)) {
    const std::string value = word.substr(word.rfind('=') + 1);
    if (has_substring(value, "++") || has_substring(value, "gcc") || has_substring(value, "clang"))
      names.push_back(value);
  }
  std::vector<fs::path> programs;
  for (const std::string& name : names) {
    for (const std::string& folder : split(variables["PATH"], ':')) {
      const fs::path program = fs::path(folder) / name;
      if (os::is_executable_file(program) && !contains(programs, os::real_path(program)))
        programs.push_back(os::real_path(program));
    }
  }
  return programs;
}

}  // namespace

std::string build_recipe(const Config& config) {
  const std::string& command = config.build_command;
  std::string recipe = command + "\n";
  if (!config.variant.empty()) {
    for (const auto& [name, value] : config.variants.at(config.variant).env)
      recipe += fmt::format("{}={}\n", name, value);
    recipe += config.variant + "\n";
  }
  for (const auto& [name, value] : os::variables_without_git()) {
    const bool is_named = has_substring(command, "$" + name) || has_substring(command, "${" + name);
    if (is_named || name == "CPATH" || name.ends_with("_INCLUDE_PATH") || name == "LIBRARY_PATH" ||
        name == "CC" || name == "CXX" || name.starts_with("CMAKE_") || name == "PKG_CONFIG_PATH" ||
        (name.ends_with("FLAGS") && !has_substring(name, "MAKE") && name != "MFLAGS")) {
      recipe += fmt::format("{}={}\n", name, value);
    }
  }
  for (const fs::path& program : compilers_of(config)) {
    recipe += fmt::format("{} {}\n", program.string(),
                          fs::last_write_time(program).time_since_epoch().count());
  }
  return sha256(recipe);
}

BuildCache::BuildCache(const Config& config, os::Launcher& launcher, Sink& sink)
    : config_(&config), launcher_(&launcher), sink_(&sink), folder_(config.project_cache()) {
  for (const fs::path& folder :
       {config.folder_of(config.subject), config.root, config.folder_of(config.suite)}) {
    // A suite outside git is used where it is.
    if (!trees_.empty() && !os::checkout_root(folder) && folder != config.root) continue;
    const os::Repository repository = Revisions(folder).repository();
    if (contains(trees_, repository.working_tree())) continue;
    repositories_.push_back(repository);
    trees_.push_back(repository.working_tree());
    if (common_.empty()) common_ = trees_.front();
    while (!os::is_within(trees_.back(), common_)) common_ = common_.parent_path();
  }
  require_movable(config, trees_.front());
  os::create_folders(folder_);
  tidy_cache(config, false);
  lock_ = os::lock_file(folder_ / "lock",
                        [&] { sink.note("waiting for another benched that uses this cache"); });
}

BuildCache::~BuildCache() {
  // The log stays, since messages point to it and its secrets are masked.
  std::error_code failure;
  for (const fs::path& home : unchecked_) {
    fs::remove_all(home / "source", failure);
    fs::remove_all(home / "bazel", failure);
  }
}

bool BuildCache::is_without_secrets(const SourceCopy& copy, const std::string& title) const {
  const os::Secrets secrets = config_->secrets();
  if (!secrets.any()) return true;
  const std::vector<fs::path> products = copy.products();
  const auto found = std::ranges::find_if(
      products, [&](const fs::path& file) { return secrets.are_in_file(file); });
  if (found == products.end()) return true;
  sink_->note(fmt::format("the build of {} will not be cached, since its {} holds a secret", title,
                          found->filename().string()));
  clear_compiler_cache(*config_);
  return false;
}

double BuildCache::time_clean_build(const Config& config,
                                    const std::optional<std::string>& commit) {
  const fs::path home = folder_ / "clean";
  fs::remove_all(home);
  const BuiltCheckout built{trees_, common_, os::real_path(home / "source")};
  copy_sources(built, commit);
  const Stopwatch stopwatch;
  build_project(config,
                {.root = built.copy_of(config.root),
                 .subject = built.copy_of(config.folder_of(config.subject)),
                 .home = home,
                 .log = folder_ / "clean.log",
                 .title = "from scratch, to time it",
                 .is_timed = true},
                *launcher_, *sink_);
  const double seconds = stopwatch.seconds();
  fs::remove_all(home);
  return seconds;
}

BuiltCheckout BuildCache::build(const Config& config, const std::string& slot,
                                const std::optional<std::string>& commit) {
  const fs::path home = folder_ / slot;
  const std::string recipe = build_recipe(config);
  // An unfinished checkout or build leaves no recipe, so all that it wrote goes.
  if (os::try_read_file(home / "recipe") != recipe ||
      !are_surroundings_unchanged(os::read_or_empty(home / "surroundings"))) {
    log_debug(
        "cache: {} starts from scratch: it has no build with this command, compiler, flags and "
        "libraries",
        home.string());
    fs::remove_all(home);
  }
  fs::remove(home / "recipe");
  const std::string title = fmt::format("{} ({})", config.variant.empty() ? slot : config.variant,
                                        commit ? short_hash(*commit) : "the working tree");

  BuiltCheckout built{trees_, common_, os::real_path(home / "source")};
  const SourceCopy copy = copy_sources(built, commit);
  built.source_digest = copy.digest();
  const bool is_built = os::try_read_file(home / "built") == built.source_digest;
  log_debug("cache: {} has {} of the sources {}", home.string(), is_built ? "a build" : "no build",
            short_hash(built.source_digest));
  if (is_built) {
    os::write_file(home / "recipe", recipe);
    sink_->note(fmt::format("{} is already built", title));
  } else {
    // A build that failed may have failed to configure.
    const bool was_whole = fs::remove(home / "built");
    const fs::path project = built.copy_of(config_->root);
    if (!os::is_folder(project)) throw input_error("{} does not have this project's folder", title);
    const bool is_configured =
        remove_stale_products(copy, title, !builds_only_benchmarks(config)) && was_whole;
    const auto finish = [&] {
      os::write_file(home / "surroundings", record_surroundings(copy, config));
      if (!is_without_secrets(copy, title)) return;
      std::erase(unchecked_, home);
      os::write_file(home / "recipe", recipe);
    };
    if (config.secrets().any()) unchecked_.push_back(home);
    try {
      build_project(config,
                    {project, built.copy_of(config_->folder_of(config_->subject)), home,
                     home / "build.log", title, is_configured, built.link_records()},
                    *launcher_, *sink_);
    } catch (const BuildFailure&) {
      finish();
      throw;
    }
    finish();
    os::write_file(home / "built", built.source_digest);
    tidy_cache(*config_, true);
  }
  built.benchmark_paths = benchmark_paths(built, config);
  built.products = runnable_products(copy);
  return built;
}

SourceCopy BuildCache::copy_sources(const BuiltCheckout& built,
                                    const std::optional<std::string>& commit) {
  Mirrors submodules(folder_ / "submodules", *launcher_, *sink_);
  std::vector<SourceTree> trees;
  trees.reserve(repositories_.size());
  for (const os::Repository& repository : repositories_) {
    trees.push_back(
        {.repository = repository,
         .commit = trees.empty() ? commit : std::nullopt,
         .wants_submodule = [&](const fs::path& path) { return !contains(trees_, path); },
         .wants_untracked = std::bind_front(&BuildCache::is_source, this)});
  }
  // One that lies within another comes after it.
  std::ranges::sort(trees, {},
                    [](const SourceTree& tree) { return tree.repository.working_tree(); });
  CheckedOut checked_out;
  for (const SourceTree& tree : trees)
    check_out(tree, built.copy_of(tree.repository.working_tree()), submodules, checked_out);
  return {
      built.folder, std::move(checked_out), built.folder.parent_path() / "files",
      [&](const fs::path& file) { return !config_->is_kept_by_benched(built.original_of(file)); }};
}

fs::path BuildCache::tree_with(const fs::path& path) const {
  return std::ranges::max(trees_, {}, [&](const fs::path& tree) {
    return os::is_within(path, tree) ? tree.native().size() : 0;
  });
}

bool BuildCache::is_source(const fs::path& untracked) const {
  const auto tree = CMakeTree::folder_above(untracked);
  const bool is_in_build_tree =
      tree && *tree != config_->root && os::is_within(*tree, tree_with(untracked));
  return !is_in_build_tree && !os::is_within(untracked, config_->root / "build") &&
         !config_->is_kept_by_benched(untracked) && untracked != config_->file &&
         untracked.filename() != "CMakeCache.txt" && !os::Binary::open(untracked);
}

}  // namespace benched
