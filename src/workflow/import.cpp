#include "benched/workflow/import.h"

#include <unordered_set>

#include "benched/base/read_ahead.h"
#include "benched/checkout/revisions.h"
#include "benched/os/file_changes.h"
#include "benched/os/git_history.h"
#include "benched/project/identity.h"
#include "benched/store/masking.h"
#include "benched/store/store.h"

namespace benched {
namespace {

bool may_hold_results(const std::string& name) {
  return !name.starts_with('.') &&
         std::ranges::any_of(std::array{".json", ".json.gz", ".csv", ".xml", "data.js"},
                             [&](const char* ending) { return to_lower(name).ends_with(ending); });
}

bool names_folder(const fs::path& path) { return path != "-" && os::is_folder(path); }

/// `HEAD` and its kin mean something else tomorrow, so they become a commit.
void pin_revision(Identity& given, const fs::path& folder) {
  const bool is_relative = given.revision == "HEAD" || glob_match("HEAD[~^]*", given.revision);
  if (given.revision.empty()) return;
  Revisions revisions(folder);
  const auto commit =
      is_relative || revisions.has_repository() ? revisions.find(given.revision) : std::nullopt;
  if (!commit && is_relative)
    throw input_error("'{}' names no commit here; give the commit's hash", given.revision);
  if (!commit) return;
  if (is_relative) set_commit(given, *commit);
  given.accepts = os::recent_trailers(revisions.repository(), commit->hash, os::accept_trailer);
}

/// With what reading it had to say, which is told in the order of the files.
struct ImportedFile {
  std::vector<Run> runs;
  Strings warnings;
  Strings notes;
};

class Importer {
 public:
  Importer(const Config& config, const ImportRequest& request, Sink& sink)
      : config_(&config),
        request_(&request),
        sink_(&sink),
        reader_(request.reading),
        store_(config, Store::Use::write, sink) {
    for (const RunKey& key : store_.list()) {
      known_.insert(key.run_id);
      if (key.shard) known_.insert(key.shard->run_id);
    }
  }

  ImportSummary run() {
    import_paths();
    try {
      if (!request_->dry_run) store_.flush();
    } catch (const Error& error) {
      summary_.failures.push_back(error);
    }
    if (!undated_.empty()) {
      sink_->warn(
          fmt::format("dated now, for lack of a date: {}; --date gives one", join_some(undated_)));
    }
    if (!unsuccessful_.empty()) {
      sink_->note(fmt::format("a run with a failure is kept as failed, and `latest` skips it: {}",
                              join_some(unsuccessful_)));
    }
    return std::move(summary_);
  }

 private:
  void import_paths() {
    std::vector<fs::path> files;
    std::vector<std::pair<fs::path, std::size_t>> file_counts;
    for (const fs::path& path : request_->paths) {
      const std::vector<fs::path> found = names_folder(path) ? files_in(path) : std::vector{path};
      files.insert(files.end(), found.begin(), found.end());
      file_counts.emplace_back(path, found.size());
    }
    ReadAhead<ImportedFile> ahead(files.size(), [&](std::size_t i) { return read(files[i]); });
    for (const auto& [path, count] : file_counts) {
      const std::size_t before = outcomes();
      for (std::size_t i = 0; i < count; ++i) import_next(ahead);
      // A shell's glob brings the files that only describe others along with those.
      if (outcomes() == before && (names_folder(path) || request_->paths.size() == 1)) {
        summary_.failures.push_back(input_error(
            "{}: it holds no results{}", os::display_path(path),
            names_folder(path) ? "; benched looks for .json, .json.gz, .csv, .xml and data.js"
                               : "; for asv, name the results folder"));
      }
    }
  }

  [[nodiscard]] std::size_t outcomes() const {
    return summary_.imported.size() + summary_.skipped + summary_.failures.size();
  }

  [[nodiscard]] std::vector<fs::path> files_in(const fs::path& folder) const {
    std::vector<fs::path> files = os::files_below(folder, may_hold_results);
    if (config_->is_kept_by_benched(os::real_path(folder))) return files;
    std::erase_if(files, [&](const fs::path& file) {
      return config_->is_kept_by_benched(os::real_path(file));
    });
    return files;
  }

  ImportedFile read(const fs::path& file) {
    if (is_archive_name(file.filename())) {
      throw input_error("{} is an archive of a store; `benched store sync FROM TO` copies its runs",
                        os::display_path(file));
    }
    SilentSink unheard;
    RecordingSink heard(unheard);
    return {reader_.read(os::read_file(file), file, heard), heard.warnings(), heard.notes()};
  }

  void import_next(ReadAhead<ImportedFile>& ahead) {
    ImportedFile file;
    try {
      file = ahead.next();
    } catch (const Error& error) {
      summary_.failures.push_back(error);
    }
    for (const std::string& warning : file.warnings) sink_->warn(warning);
    for (const std::string& note : file.notes) sink_->note(note);
    for (Run& run : file.runs) add(run);
  }

  void add(Run& run) {
    RunHeader& header = run.header;
    mask_secrets(run, config_->secrets());
    identify_import(run, request_->identity, request_->reading, *sink_);
    if (!known_.insert(header.run_id).second) {
      ++summary_.skipped;
      return;
    }
    if (header.started_at == Timestamp{}) {
      header.started_at = header.ended_at = now();
      undated_.push_back(header.provenance.source);
    }
    // Another import may be just ahead.
    if (!request_->dry_run && !store_.add(run)) {
      ++summary_.skipped;
      return;
    }
    for (const std::string& note : header.provenance.notes) sink_->note(note);
    if (header.status != RunStatus::success) unsuccessful_.push_back(header.short_id());
    summary_.imported.push_back(std::move(header));
  }

  const Config* config_;
  const ImportRequest* request_;
  Sink* sink_;
  ResultReader reader_;
  Store store_;
  std::unordered_set<std::string> known_;
  ImportSummary summary_;
  Strings undated_;
  Strings unsuccessful_;
};

}  // namespace

ImportSummary import_runs(const Config& config, ImportRequest request, Sink& sink) {
  pin_revision(request.identity.suite, config.folder_of(config.suite));
  pin_revision(request.identity.subject, config.folder_of(config.subject));
  return Importer(config, request, sink).run();
}

}  // namespace benched
