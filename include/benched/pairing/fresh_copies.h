#pragma once

#include <map>
#include <memory>

#include "benched/measure/target.h"
#include "benched/os/folder_mirror.h"
#include "benched/os/libraries.h"
#include "benched/pairing/sides.h"

/// Has each round run new copies of the programs and of the project's libraries. Where a
/// file's pages lie in memory can change a time by several percent, and stays as long as the file.
namespace benched {

class FreshCopies {
 public:
  /// `spare_folder` is for a machine that runs no program from its temporary folder.
  FreshCopies(const Side& side, fs::path spare_folder, os::Launcher& launcher, Sink& sink)
      : side_(&side), spare_folder_(std::move(spare_folder)), launcher_(&launcher), sink_(&sink) {}

  /// Its executable and then the project's libraries. None where it is no program of its side.
  const std::vector<fs::path>& files_of(const Target& target);
  /// From now on, these are copied in place of the files that they are listed under.
  void substitute(std::map<fs::path, fs::path> others);
  /// The next process of each program gets new copies.
  void renew() { filled_is_fresh_ = false; }
  /// Has the process use the copies.
  void redirect(const Target& target, os::Process& process);

 private:
  struct Copy {
    std::vector<fs::path> files;
    std::unique_ptr<os::FolderMirror> mirror;
    os::Override method = os::Override::search_path;

    void redirect(os::Process& process) const;
  };

  Copy& copy_of(const Target& target);
  void make_mirror(Copy& copy, const Target& target);
  void fill(const Copy& copy);

  const Side* side_;
  fs::path spare_folder_;
  os::Launcher* launcher_;
  Sink* sink_;
  std::map<const Target*, Copy> copies_;
  std::map<fs::path, fs::path> substitutes_;
  /// Only one has its files at a time.
  const Copy* filled_ = nullptr;
  bool filled_is_fresh_ = false;
};

}  // namespace benched
