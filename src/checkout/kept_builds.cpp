#include "benched/checkout/kept_builds.h"

#include <ranges>

#include "benched/checkout/build.h"
#include "benched/model/json_values.h"
#include "benched/os/file_changes.h"

namespace benched {
namespace {

constexpr const char* pinned_header = "run.json";
/// A digest and a path on each line.
constexpr const char* pinned_inputs = "inputs";

/// Returns whether the folder has it now. A reader never sees a part of it.
bool copy_if_unchanged(const fs::path& from, const std::string& sha256, const fs::path& folder) {
  os::create_folders(folder);
  const os::TemporaryFolder scratch(folder);
  const fs::path copy = scratch.path() / sha256;
  fs::copy_file(from, copy);
  if (os::hash_file(copy) != sha256) return false;
  fs::permissions(copy, fs::perms::owner_all);
  fs::last_write_time(copy, fs::file_time_type::clock::now());
  fs::rename(copy, folder / sha256);
  return true;
}

std::vector<BuiltFile> all_files(const RunHeader& run, const Config& config) {
  std::vector<BuiltFile> files;
  for (const Executable& executable : run.environment.executables)
    std::ranges::copy(files_of(executable, config), std::back_inserter(files));
  return files;
}

Error gone(const BuiltFile& file, const RunHeader& run) {
  const Identity& code = run.code();
  return input_error(
      "the cache does not have the {} of run {}; {}", os::display_path(file.path), run.short_id(),
      code.dirty == false && !code.revision.empty()
          ? fmt::format("`benched ab {}` builds its commit again", short_hash(code.revision))
          : "`benched run --quick` and then `benched pin` keep today's");
}

}  // namespace

std::vector<BuiltFile> files_of(const Executable& executable, const Config& config) {
  if (executable.sizes.empty()) return {};
  std::vector<BuiltFile> files{{config.root / executable.path, executable.sha256}};
  for (const auto& [path, hash] : executable.libraries)
    files.push_back({config.checkout() / path, hash});
  return files;
}

KeptBuilds::KeptBuilds(const Config& config)
    : config_(&config),
      recent_(config.cache_dir / "kept"),
      pinned_(config.project_cache() / "pinned") {}

void KeptBuilds::keep(const std::vector<BuiltFile>& files) const {
  const os::Secrets secrets = config_->secrets();
  for (const auto& [path, sha256] : files) {
    std::error_code is_absent;
    fs::last_write_time(recent_ / sha256, fs::file_time_type::clock::now(), is_absent);
    if (!is_absent) continue;
    if (secrets.are_in_file(path)) {
      clear_compiler_cache(*config_);
    } else if (static_cast<double>(fs::file_size(path)) <= config_->kept_bytes) {
      copy_if_unchanged(path, sha256, recent_);
    }
  }
  trim();
}

void KeptBuilds::trim() const {
  std::multimap<os::FileTime, fs::path, std::greater<>> newest_first;
  for (const std::string& name : os::visible_names(recent_))
    newest_first.emplace(os::write_time(recent_ / name), recent_ / name);
  double total = 0;
  for (const auto& [time, file] : newest_first) {
    // Another benched may be removing it, or be copying into a folder of its own.
    std::error_code is_no_file;
    const auto size = static_cast<double>(fs::file_size(file, is_no_file));
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::days(1);
    if (!is_no_file) total += size;
    if (is_no_file ? fs::last_write_time(file, is_no_file) < yesterday
                   : total > config_->kept_bytes)
      fs::remove_all(file, is_no_file);
  }
}

std::optional<fs::path> KeptBuilds::find(const std::string& sha256) const {
  // The hash is from a stored run, which anyone may have written.
  if (sha256.empty() || sha256.find_first_not_of("0123456789abcdef") != std::string::npos)
    return std::nullopt;
  for (const fs::path& file : {recent_ / sha256, pinned_ / sha256}) {
    if (os::exists(file) && os::hash_file(file) == sha256) return file;
    os::remove_file(file);
  }
  return std::nullopt;
}

void KeptBuilds::pin(const Run& whole) const {
  const RunHeader& run = whole.header;
  os::create_folders(pinned_);
  // Each pin removes the files of any other.
  const os::Descriptor lock = os::lock_file(pinned_.parent_path() / "pin.lock", [] {});
  const os::Secrets secrets = config_->secrets();
  Strings wanted{pinned_header};
  for (const BuiltFile& file : all_files(run, *config_)) {
    const fs::path source = find(file.sha256).value_or(file.path);
    if (secrets.are_in_file(source))
      throw input_error(
          "{} holds a secret, so the cache does not keep it; have the program read it when it "
          "runs, or use `benched ab REVISION`",
          os::display_path(file.path));
    if (!os::exists(source) || !copy_if_unchanged(source, file.sha256, pinned_))
      throw gone(file, run);
    wanted.push_back(file.sha256);
  }
  if (wanted.size() == 1)
    throw input_error(
        "run {} has no compiled program of the project to keep; `benched ab REVISION` compares "
        "scripts and older runs",
        run.short_id());
  // Data beyond the cache's limit, or with a secret, is not among the recent files.
  std::map<std::string, std::string> inputs;
  for (const Measurement& measurement : whole.measurements)
    inputs.insert(measurement.inputs.begin(), measurement.inputs.end());
  std::string list;
  for (const auto& [path, hash] : inputs) {
    const std::optional<fs::path> content = find(hash);
    if (content && copy_if_unchanged(*content, hash, pinned_)) wanted.push_back(hash);
    list += fmt::format("{} {}\n", hash, path);
  }
  os::replace_file(pinned_ / pinned_inputs, list);
  wanted.emplace_back(pinned_inputs);
  os::replace_file(pinned_ / pinned_header, dump_json(to_json(run), Layout::one_line));
  for (const std::string& name : os::visible_names(pinned_)) {
    if (!contains(wanted, name)) fs::remove_all(pinned_ / name);
  }
}

void KeptBuilds::unpin() const { fs::remove_all(pinned_); }

std::optional<RunHeader> KeptBuilds::pinned() const {
  const auto text = os::try_read_file(pinned_ / pinned_header);
  if (!text) return std::nullopt;
  return at_place("the pin is damaged, and `benched pin` makes another",
                  [&] { return parse_header(*text); });
}

ChangedInputs KeptBuilds::changed_since_pin() const {
  ChangedInputs changed;
  for (const std::string& line : split_lines(os::read_or_empty(pinned_ / pinned_inputs))) {
    const std::string digest = line.substr(0, line.find(' '));
    const fs::path file = config_->checkout() / line.substr(line.find(' ') + 1);
    if (!os::exists(file)) continue;
    const std::string stamp = os::stamp_of(file);
    const bool is_hashed = digest.size() > stamp.size() && !os::is_folder(file);
    if (digest == (is_hashed ? os::hash_file(file) : stamp)) continue;
    changed.files.insert(file);
    if (const std::optional<fs::path> content = find(digest)) changed.contents[file] = *content;
  }
  return changed;
}

RestoredBuild::RestoredBuild(RunHeader run, const Config& config, os::Launcher& launcher)
    : run_(std::move(run)) {
  const std::vector<BuiltFile> files = all_files(run_, config);
  std::vector<fs::path> paths(files.size());
  std::ranges::transform(files, paths.begin(), &BuiltFile::path);
  mirror_ = std::make_unique<os::FolderMirror>(paths, os::folder_for_programs(config.cache_dir));
  for (const BuiltFile& file : files) {
    const auto content = KeptBuilds(config).find(file.sha256);
    if (!content) throw gone(file, run_);
    // With its debug information, and a date that tells which sources have changed since.
    const fs::path place = place_of(os::real_path(file.path));
    fs::copy_file(*content, place, fs::copy_options::overwrite_existing);
    fs::last_write_time(place, std::chrono::file_clock::from_sys(run_.started_at));
  }
  for (const Executable& executable : run_.environment.executables) {
    const std::vector<BuiltFile> own = files_of(executable, config);
    if (own.empty()) continue;
    os::Process process{.arguments = {place_of(own.front().path)}};
    Libraries& libraries = programs_[process.arguments.front()];
    for (const BuiltFile& library : own | std::views::drop(1))
      libraries.places.push_back(os::real_path(place_of(library.path)));
    redirect(process.arguments.front(), process.variables);
    const std::vector<fs::path> loaded = os::loaded_libraries(launcher, process);
    if (!std::ranges::all_of(libraries.places,
                             [&](const fs::path& one) { return contains(loaded, one); }))
      libraries.method = os::Override::preload;
  }
}

void RestoredBuild::redirect(const fs::path& place, os::Variables& variables) const {
  const Libraries& libraries = programs_.at(place);
  os::override_libraries(variables, libraries.places, libraries.method);
}

}  // namespace benched
