#include "benched/checkout/freshness.h"

#include <set>

#include "benched/base/log.h"
#include "benched/checkout/build.h"
#include "benched/os/binary.h"
#include "benched/os/file_changes.h"
#include "benched/os/git_program.h"
#include "benched/os/libraries.h"
#include "benched/project/sources.h"
#include "benched/project/toolchain.h"
#include "unfinished_build.h"

namespace benched {
namespace {

struct NewestSource {
  fs::path file;
  os::FileTime time{};
};

class Refresher {
 public:
  Refresher(const Config& config, os::Launcher& launcher, Sink& sink)
      : config_(&config),
        sink_(&sink),
        launcher_(&launcher),
        started_(os::await_file_tick() - os::FileTime(1)) {
    for (const fs::path& folder :
         {config.root, config.folder_of(config.subject), config.folder_of(config.suite)}) {
      const fs::path top = os::checkout_root(folder).value_or(folder);
      if (contains(tops_, top)) continue;
      tops_.push_back(top);
      read_sources(top);
    }
  }

  void refresh(const std::vector<Program>& programs, bool has_just_run) {
    std::vector<Program> stale;
    for (Program program : programs) {
      if (!program.file.empty()) program.file = os::real_path(program.file);
      if (is_stale(program)) stale.push_back(program);
    }
    const auto by_command =
        std::ranges::find_if(stale, [&](const Program& one) { return is_built_by_command(one); });
    if (by_command != stale.end() && !has_just_run) {
      announce(*by_command);
      build_in_place(*config_, *launcher_, *sink_);
    }
    for (const Program& program : stale) {
      if (const auto build = cmake_build_of(program.file)) {
        if (is_stale(program)) build_target(program, *build);
      } else if (!(program.is_configured && is_built_by_command(program))) {
        require_fresh(program);
        continue;
      }
      os::create_folders(record_of(program).parent_path());
      os::write_file(record_of(program),
                     fmt::format("{} {}", started_.count(), os::write_time(program.file).count()));
    }
  }

 private:
  void read_sources(const fs::path& top) try {
    for (const fs::path& file : source_files(top, *config_)) {
      sources_.insert(file);
      const os::FileTime time = os::write_time(file);
      if (time > newest_.time) newest_ = {file, time};
      if (time > newest_code_.time && is_code(file)) newest_code_ = {file, time};
    }
  } catch (const Error& error) {
    log_debug("the age of the sources is unknown: {}", error.what());
  }

  [[nodiscard]] bool is_in_project(const fs::path& file) const {
    return std::ranges::any_of(tops_,
                               [&](const fs::path& top) { return os::is_within(file, top); });
  }

  /// Nothing for a build folder that was moved or downloaded, or is another project's.
  std::optional<TargetBuild> cmake_build_of(const fs::path& file) {
    const CMakeTree* tree = file.empty() ? nullptr : toolchains_.tree_of(file);
    const bool is_usable = tree != nullptr &&
                           os::real_path(tree->cached("CMAKE_CACHEFILE_DIR")) == tree->folder() &&
                           is_in_project(os::real_path(tree->cached("CMAKE_HOME_DIRECTORY"))) &&
                           os::is_executable_file(tree->cached("CMAKE_COMMAND"));
    return is_usable ? tree->build_of(file) : std::nullopt;
  }

  bool is_built_by_command(const Program& program) {
    return !config_->build_command.empty() &&
           (program.is_configured ||
            (is_in_project(program.file) && !cmake_build_of(program.file)));
  }

  /// A build may rightly leave a program as it is, so benched notes when it last asked for one.
  [[nodiscard]] fs::path record_of(const Program& program) const {
    return config_->project_cache() / "built" / sha256(program.file.native()).substr(0, 16);
  }

  [[nodiscard]] os::FileTime last_build_of(const Program& program) const {
    const Strings times = split(os::read_or_empty(record_of(program)), ' ');
    const bool is_same_file = parse_integer(times.back()) == os::write_time(program.file).count();
    return os::FileTime(is_same_file ? parse_integer(times.front()).value_or(0) : 0);
  }

  /// Of the program and of each of the project's libraries that it loads. What was downloaded after
  /// the sources were checked out counts as new, unless it came with a build folder that works.
  std::vector<os::FileTime> times_of(const fs::path& file) {
    const auto time_of = cmake_build_of(file) ? os::write_time : os::arrival_time;
    std::vector times{time_of(file)};
    os::Process process{.arguments = {file}, .working_directory = config_->root};
    for (const auto& [name, value] : config_->env) process.variables[name] = value;
    for (const fs::path& library : os::loaded_libraries(*launcher_, process)) {
      if (is_in_project(library) && !sources_.contains(library)) times.push_back(time_of(library));
    }
    return times;
  }

  bool is_stale(const Program& program) {
    const fs::path& file = program.file;
    const bool is_product = cmake_build_of(file) || (!file.empty() && !sources_.contains(file) &&
                                                     (!program.is_command || is_in_project(file)));
    // A wrapper or an interpreter says nothing of the age of what it starts.
    if (!is_product && !(program.is_configured && is_built_by_command(program))) return false;
    const os::FileTime made = std::max(
        last_build_of(program), is_product ? std::ranges::min(times_of(file)) : os::FileTime());
    log_debug("{} is {} than {}", file.string(), newest_.time > made ? "older" : "no older",
              newest_.file.string());
    return newest_.time > made;
  }

  void announce(const Program& program) {
    sink_->note(fmt::format("{} has changed since {} was built; --no-build measures it as it is",
                            os::display_path(newest_.file),
                            program.file.empty() ? "the project" : os::display_path(program.file)));
  }

  void build_target(const Program& program, const TargetBuild& build) {
    announce(program);
    const CMakeTree& tree = *toolchains_.tree_of(program.file);
    Strings words{tree.cached("CMAKE_COMMAND"), "--build", tree.folder(), "--target", build.target};
    if (!build.build_type.empty()) words.insert(words.end(), {"--config", build.build_type});
    const fs::path log = config_->project_cache() / "build.log";
    os::create_folders(log.parent_path());
    sink_->note(fmt::format("building it in {}; the log is {}", os::display_path(tree.folder()),
                            log.string()));
    build_to_the_end(*config_, {tree.folder()}, [&] {
      run_build({{.arguments = words, .variables = os::variables_without_git()},
                 log,
                 fmt::format("the build of {} failed: it", os::display_path(program.file))},
                *launcher_, show_build(log, os::display_path(program.file), *sink_));
    });
  }

  /// With no build to ask, only what surely matters counts: code, against a compiled program.
  void require_fresh(const Program& program) {
    if (!os::Binary::open(program.file) ||
        std::ranges::max(times_of(program.file)) >= newest_code_.time)
      return;
    throw input_error(
        "{} is older than {}, so its times would be stored under code that it does not have\n"
        "build it first, or say how with [build] command in benched.toml; --no-build measures it "
        "anyway",
        os::display_path(program.file), os::display_path(newest_code_.file));
  }

  const Config* config_;
  Sink* sink_;
  os::Launcher* launcher_;
  /// A file that is written from now on has a later time.
  os::FileTime started_;
  Toolchains toolchains_;
  std::vector<fs::path> tops_;
  std::set<fs::path> sources_;
  NewestSource newest_;
  NewestSource newest_code_;
};

}  // namespace

os::Descriptor await_other_builds(const Config& config, Sink& sink) {
  os::create_folders(config.project_cache());
  return os::lock_file(config.project_cache() / "building", [&] {
    sink.progress({.current = "waiting for another benched that builds this project"});
  });
}

void refresh_programs(const Config& config, const std::vector<Program>& programs, bool has_just_run,
                      os::Launcher& launcher, Sink& sink) {
  // Whoever names the revision says what the programs were built from.
  if (config.subject.revision.empty() && !programs.empty())
    Refresher(config, launcher, sink).refresh(programs, has_just_run);
}

void build_in_place(const Config& config, os::Launcher& launcher, Sink& sink) {
  build_to_the_end(config, config.benchmark_paths, [&] {
    build_project(config,
                  {config.root, config.folder_of(config.subject), config.project_cache(),
                   config.project_cache() / "build.log", "the project"},
                  launcher, sink);
  });
}

}  // namespace benched
