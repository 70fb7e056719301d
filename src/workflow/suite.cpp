#include "benched/workflow/suite.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/measure/discovery.h"
#include "benched/measure/listing.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

Strings display_paths(const std::vector<fs::path>& paths) {
  Strings shown;
  for (const fs::path& path : paths) shown.push_back(os::display_path(path));
  return shown;
}

/// What the configured paths hold. A later comparison can then tell an executable that was not
/// asked for from one that the build lost.
std::vector<fs::path> configured_executables(const Config& config) {
  try {
    SilentSink silent;
    return find_executables(config.benchmark_paths, silent);
  } catch (const Error&) {
    return {};
  }
}

void warn_of_idle_settings(const Config& config, const std::vector<fs::path>& found, Sink& sink) {
  for (const ExecutableConfig& settings : config.executables) {
    if (std::ranges::none_of(
            found, [&](const fs::path& file) { return applies_to(settings, file, config); })) {
      sink.warn(fmt::format("{} '{}' matches no executable", config.place_of("executables.match"),
                            settings.match));
    }
  }
}

void require_selection(const Suite& suite, const SuiteRequest& request, const Strings& listed_ids) {
  for (const std::string& id : request.selection.ids) {
    if (contains(listed_ids, id)) continue;
    const std::string hint = did_you_mean(id, listed_ids);
    throw input_error("there is no benchmark with the id '{}'{}", id,
                      hint.empty() ? "; `benched list` shows the ids" : hint);
  }
  if (!suite.benchmarks().empty()) return;
  const bool is_filtered =
      !request.selection.takes_everything() || suite.targets.empty() || !listed_ids.empty() ||
      std::ranges::any_of(suite.targets,
                          [](const Target& target) { return !target.flags.filter.empty(); });
  throw input_error("{}", is_filtered ? "no benchmark matches the selection; `benched list` "
                                        "without filters shows them all"
                                      : "the executables list no benchmarks");
}

}  // namespace

Suite load_suite(const Config& config, const SuiteRequest& request, Toolchains& toolchains,
                 os::Launcher& launcher, Sink& sink) {
  const std::vector<fs::path>& paths =
      request.paths.empty() ? config.benchmark_paths : request.paths;
  const std::vector<fs::path> found = find_executables(paths, sink);
  if (found.empty()) {
    throw input_error(
        "found no Google Benchmark executable in {}; build the benchmarks first, or "
        "say where they are with an argument or benchmark_paths in benched.toml",
        join(display_paths(paths), ", "));
  }
  if (request.paths.empty()) warn_of_idle_settings(config, found, sink);
  const auto place_of = [&](const fs::path& file) {
    return request.place_of ? request.place_of(file, found.size()) : file;
  };
  std::vector<fs::path> wanted = found;
  std::erase_if(wanted, [&](const fs::path& file) {
    return is_excluded(place_of(file), config) ||
           !request.selection.may_include_group(place_of(file).filename());
  });

  Suite suite{.files = found};
  Strings listed_ids;
  for (const fs::path& file : one_of_each_name(wanted, toolchains, sink)) {
    Target& target = suite.targets.emplace_back(
        make_target(file, place_of(file), config, request.overrides, toolchains));
    try {
      std::ranges::move(list_benchmarks(launcher, target, request.selection, sink),
                        std::back_inserter(listed_ids));
    } catch (const Error& error) {
      if (os::interrupt_signal() != 0) return suite;
      if (error.kind() != ErrorKind::benchmark) throw;
      suite.problems.emplace_back(error.what());
    }
  }
  if (request.role != SuiteRole::base) {
    if (suite.problems.empty()) require_selection(suite, request, listed_ids);
    warn_of_idle_globs(request.selection, suite.benchmarks(), sink);
  }

  const bool is_narrowed = request.role == SuiteRole::run && !request.paths.empty();
  std::vector<fs::path> known =
      is_narrowed ? configured_executables(config) : std::vector<fs::path>();
  known.insert(known.end(), found.begin(), found.end());
  for (const fs::path& file : known) {
    const auto is_taken = [&](const fs::path& taken) {
      return taken.filename() == file.filename();
    };
    if (std::ranges::none_of(wanted, is_taken) && !contains(suite.left_out, file.filename())) {
      suite.left_out.push_back(file.filename());
    }
  }
  return suite;
}

}  // namespace benched
