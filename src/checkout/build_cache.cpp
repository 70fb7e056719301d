#include "benched/checkout/build_cache.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/project/discovery.h"
#include "benched/measure/target.h"
#include "benched/os/binary.h"
#include "benched/os/git_program.h"
#include "benched/checkout/build.h"
#include "benched/checkout/mirrors.h"
#include "source_copy.h"

namespace benched {
namespace {

/// All that makes one build unlike another of the same sources. When it changes, a slot starts
/// afresh.
std::string recipe_for(const std::string& command) {
  std::string recipe = command + "\n";
  for (const auto& [name, value] : os::variables_without_git()) {
    if (name == "CC" || name == "CXX" || name.starts_with("CMAKE_") || name == "PKG_CONFIG_PATH" ||
        (name.ends_with("FLAGS") && !has_substring(name, "MAKE") && name != "MFLAGS")) {
      recipe += fmt::format("{}={}\n", name, value);
    }
  }
  for (const std::string& name :
       {os::variable("CXX").value_or("c++"), os::variable("CC").value_or("cc")}) {
    if (const auto program = os::find_program(name)) {
      recipe += fmt::format("{} {}\n", os::real_path(*program).string(),
                            fs::last_write_time(*program).time_since_epoch().count());
    }
  }
  return sha256(recipe);
}

/// What an earlier revision built must not pass for this one's: neither an executable that it no
/// longer has, nor the cached default of an option that it changed.
void remove_stale_products(const fs::path& project, const Config& config) {
  for (const CommandConfig& command : config.wanted_commands()) {
    const fs::path program = os::real_path(
        project /
        (command.working_directory / command.words.front()).lexically_relative(config.root));
    if (os::is_within(program, project) && os::is_executable_file(program)) fs::remove(program);
  }
  SilentSink silent;
  for (const fs::path& file : find_executables({project}, silent)) {
    if (!os::is_within(os::real_path(file), project)) continue;
    if (const auto tree = CMakeTree::folder_above(file); tree && os::is_within(*tree, project)) {
      fs::remove(*tree / "CMakeCache.txt");
    }
    fs::remove(file);
  }
  fs::remove(project / "build/CMakeCache.txt");
}

}  // namespace

BuildCache::BuildCache(const Config& config, Checkouts checkouts, os::Launcher& launcher,
                       Sink& sink)
    : config_(&config),
      checkouts_(std::move(checkouts)),
      trees_{checkouts_.varied.working_tree()},
      common_(trees_.front()),
      launcher_(&launcher),
      sink_(&sink),
      folder_(config.project_cache()) {
  for (const os::Repository& repository : checkouts_.fixed) {
    trees_.push_back(repository.working_tree());
    while (!os::is_within(trees_.back(), common_)) common_ = common_.parent_path();
  }
  os::create_folders(folder_);
  lock_ = os::lock_file(folder_ / "lock",
                        [&] { sink.note("waiting for another benched that uses this cache"); });
}

BuiltCheckout BuildCache::build(const std::string& slot, const std::optional<std::string>& commit) {
  const fs::path home = folder_ / slot;
  const std::string recipe = recipe_for(config_->build_command);
  // An unfinished checkout leaves no recipe, so its unlisted files go too.
  if (os::try_read_file(home / "recipe") != recipe) fs::remove_all(home);
  fs::remove(home / "recipe");
  const auto copy_of = [&](const fs::path& path) {
    return os::real_path(home / "source" / path.lexically_relative(common_));
  };
  const fs::path top = copy_of(tree_with(config_->root));
  const fs::path project = copy_of(config_->root);
  const std::string what =
      fmt::format("{} ({})", slot, commit ? short_hash(*commit) : "the working tree");

  std::string digest = check_out(home, commit);
  if (os::try_read_file(home / "built") == digest) {
    os::write_file(home / "recipe", recipe);
    sink_->note(fmt::format("{} is already built", what));
    return {top, benchmark_paths(project), digest};
  }
  fs::remove(home / "built");
  if (!os::is_folder(project)) throw input_error("{} does not have this project's folder", what);
  remove_stale_products(project, *config_);
  // That may have taken executables that are themselves checked in.
  digest = check_out(home, commit);
  os::write_file(home / "recipe", recipe);
  Build build{.folder = project, .log = home / "build.log", .what = what};
  if (!checkouts_.fixed.empty()) {
    build.variables["BENCHED_SUBJECT_PATH"] =
        os::real_path(project / subject_folder(*config_).lexically_relative(config_->root));
  }
  run_build(*config_, build, *launcher_, *sink_);
  os::write_file(home / "built", digest);
  return {top, benchmark_paths(project), digest};
}

std::string BuildCache::check_out(const fs::path& slot, const std::optional<std::string>& commit) {
  SourceCopy copy(slot / "source", slot / "files");
  const auto copy_tree = [&](const os::Repository& repository,
                             const std::optional<std::string>& wanted) {
    const fs::path tree = repository.working_tree();
    const os::SourceReader reader{
        [&](const fs::path& path, os::FileKind kind, std::string_view content) {
          const fs::path file = tree / path;
          if (tree_with(file) == tree && !config_->is_own_file(file))
            copy.put(file.lexically_relative(common_), kind, content);
        },
        [&](const fs::path& path) { return is_source(path); },
        [&](const std::string& url, const std::string& hash) {
          return Mirrors(folder_ / "submodules", *launcher_, *sink_).with_commit(url, hash);
        }};
    wanted ? os::read_commit(repository, *wanted, reader)
           : os::read_working_tree(repository, reader);
    if (const auto shown = repository.find_commit(wanted.value_or("HEAD")))
      os::imitate_checkout(repository, shown->hash,
                           slot / "source" / tree.lexically_relative(common_));
  };
  copy_tree(checkouts_.varied, commit);
  for (const os::Repository& repository : checkouts_.fixed) copy_tree(repository, std::nullopt);
  return copy.finish();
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
         !config_->is_own_file(untracked) && untracked != config_->file &&
         untracked.filename() != "CMakeCache.txt" && !os::Binary::open(untracked);
}

/// The configured paths where the build made them, and otherwise the whole checkout.
std::vector<fs::path> BuildCache::benchmark_paths(const fs::path& project) const {
  std::vector<fs::path> paths;
  for (const fs::path& configured : config_->benchmark_paths) {
    const fs::path path = project / configured.lexically_relative(config_->root);
    if (os::is_within(configured, config_->root) &&
        (os::exists(path) || !os::expand_glob(path).empty())) {
      paths.push_back(path.lexically_normal());
    }
  }
  return paths.empty() ? std::vector{project} : paths;
}

}  // namespace benched
