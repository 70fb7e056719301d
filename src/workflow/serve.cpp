#include "benched/workflow/serve.h"

#include "benched/base/log.h"
#include "benched/os/git.h"
#include "benched/render/html.h"
#include "benched/store/store.h"

namespace benched {
namespace {

/// It decides the line of history. The report itself warns of a repository that cannot be read.
std::string checked_out_commit(const Config& config) try {
  const auto repository = os::Repository::discover(config.folder_of(config.subject));
  const auto head = repository ? repository->find_commit("HEAD") : std::nullopt;
  return head ? head->hash : "";
} catch (const Error& error) {
  log_debug("the checked-out commit is unknown: {}", error.what());
  return {};
}

/// Changes whenever the report might. A stored run never does, but a damaged one may be mended.
std::string state_of(const Config& config, const ReportRequest& request) {
  std::string state = os::read_or_empty(config.file) + checked_out_commit(config);
  SilentSink unheard;
  std::vector<fs::path> files(request.selectors.begin(), request.selectors.end());
  if (request.input) files.emplace_back(*request.input);
  if (config.results.is_folder()) {
    for (const std::string& name : os::visible_names(config.results.path))
      files.push_back(fs::path(config.results.path) / name);
  } else if (!request.input) {
    for (const RunKey& key : Store(config, Store::Use::read, unheard).list()) state += key.run_id;
  }
  for (const fs::path& file : files) {
    std::error_code absent;
    state += fmt::format("{} {}\n", file.native(),
                         fs::last_write_time(file, absent).time_since_epoch().count());
  }
  return state;
}

struct LiveSite {
  std::function<Config()> load_config;
  ReportRequest request;
  Sink* sink;
  std::optional<std::string> state;
  std::map<std::string, std::string> files;

  void refresh() {
    const Config config = load_config();
    const std::string current = state_of(config, request);
    if (state == current) return;
    const BuiltReport built = build_report(config, request, *sink);
    for (const Error& problem : built.problems) sink->warn(problem.what());
    files.clear();
    emit_page(built.report, [&](const auto& path, const auto& content) { files[path] = content; });
    state = current;
  }

  std::optional<std::string> operator()(const std::string& path) {
    if (path == "index.html" || path == "data/report.json") refresh();
    const auto found = files.find(path);
    return found != files.end() ? std::optional(found->second) : std::nullopt;
  }
};

}  // namespace

Site live_site(std::function<Config()> load_config, ReportRequest request, Sink& sink) {
  require_html_support();
  LiveSite site{std::move(load_config), std::move(request), &sink};
  site.refresh();
  return site;
}

}  // namespace benched
