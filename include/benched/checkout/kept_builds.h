#pragma once

#include <optional>
#include <set>

#include "benched/config/config.h"
#include "benched/model/run.h"
#include "benched/os/folder_mirror.h"
#include "benched/os/libraries.h"
#include "benched/os/process.h"

/// Keeps the programs of recent runs and the files that they read, so that they can be run again.
namespace benched {

/// A program or a library of the project.
struct BuiltFile {
  fs::path path;
  std::string sha256;
};

/// The executable and then the project's libraries, where they were at that run. None for a script
/// or a system program.
std::vector<BuiltFile> files_of(const Executable& executable, const Config& config);

/// Modules, helper programs and data that no longer hold what a run read.
struct ChangedInputs {
  std::set<fs::path> files;
  /// Copies of what they held. A folder, and a file that is too large or has a secret, has none.
  std::map<fs::path, fs::path> contents;
};

/// Files by their hashes. Beyond the config's size limit, those used longest ago go first.
class KeptBuilds {
 public:
  explicit KeptBuilds(const Config& config);

  /// It passes over a file that has changed since it was hashed.
  void keep(const std::vector<BuiltFile>& files) const;
  /// Nothing unless there is an intact copy.
  [[nodiscard]] std::optional<fs::path> find(const std::string& sha256) const;

  /// Keeps that run's files whatever the limit, until the next pin. Throws where one is gone.
  void pin(const Run& whole) const;
  void unpin() const;
  [[nodiscard]] std::optional<RunHeader> pinned() const;
  [[nodiscard]] ChangedInputs changed_since_pin() const;

 private:
  void trim() const;

  const Config* config_;
  fs::path recent_;
  fs::path pinned_;
};

/// A run's files, put back among stand-ins for the folders that they were in. So its programs find
/// their neighbours, and their own libraries.
class RestoredBuild {
 public:
  /// Throws where a file is gone.
  RestoredBuild(RunHeader run, const Config& config, os::Launcher& launcher);

  [[nodiscard]] const RunHeader& run() const { return run_; }
  [[nodiscard]] fs::path place_of(const fs::path& original) const {
    return mirror_->place_of(original);
  }
  /// Whether the program that was there is among them.
  [[nodiscard]] bool has(const fs::path& original) const {
    return programs_.contains(place_of(original));
  }
  /// Has the restored program at `place` load the restored libraries.
  void redirect(const fs::path& place, os::Variables& variables) const;

 private:
  struct Libraries {
    std::vector<fs::path> places;
    os::Override method = os::Override::search_path;
  };

  RunHeader run_;
  std::unique_ptr<os::FolderMirror> mirror_;
  std::map<fs::path, Libraries> programs_;
};

}  // namespace benched
