#pragma once

#include <map>
#include <memory>

#include "benched/measure/target.h"
#include "benched/os/folder_mirror.h"
#include "benched/os/libraries.h"
#include "benched/pairing/sides.h"

/// Makes each round run new copies of the programs and of the project's libraries. Where a file's
/// pages lie in memory can change a time by several percent, and they stay there as long as the
/// file exists. With new copies, that bias becomes noise between rounds.
namespace benched {

class FreshCopies {
 public:
  /// `spare_folder` is for a machine that runs no program from its temporary folder.
  FreshCopies(const Side& side, fs::path spare_folder, os::Launcher& launcher, Sink& sink)
      : side_(&side), spare_folder_(std::move(spare_folder)), launcher_(&launcher), sink_(&sink) {}

  /// The target's executable, and then the project's libraries that it loads. Empty if they cannot
  /// be copied, as for a script or a program of the system.
  const std::vector<fs::path>& files_of(const Target& target);
  /// From now on, the copy of each key is made from the file that the key maps to.
  void substitute(std::map<fs::path, fs::path> others);
  /// The next process of each program gets new copies.
  void renew() { filled_is_fresh_ = false; }
  /// Changes `process` so that it starts and loads the copies.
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
  /// Only one copy has its files on disk at a time. This is that one.
  const Copy* filled_ = nullptr;
  bool filled_is_fresh_ = false;
};

}  // namespace benched
