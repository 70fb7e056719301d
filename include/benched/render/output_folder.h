#pragma once

#include <map>
#include <string>

#include "benched/os/files.h"
#include "benched/store/output_guard.h"

/// Writes a report's files without harming anyone else's.
namespace benched {

/// One format's files in a folder that others may use too. A list beside them says which ones
/// benched wrote, so that it never removes or replaces any other.
class OutputFolder {
 public:
  /// CI artifacts and `cp *` lose the list. `is_own` then tells by a file's present content.
  OutputFolder(fs::path folder, const std::string& format, const OutputGuard& guard,
               std::function<bool(const std::string&)> is_own);

  /// Throws where someone else's file is in the way.
  void write(const std::string& path, const std::string& content);

  /// Removes what was written last time and not now, unless someone has changed it since.
  void finish();

  [[nodiscard]] std::size_t file_count() const { return written_.size(); }

 private:
  fs::path folder_;
  fs::path list_;
  const OutputGuard* guard_;
  std::function<bool(const std::string&)> is_own_;
  /// The hash of each, by path.
  std::map<std::string, std::string> listed_;
  std::map<std::string, std::string> written_;
};

}  // namespace benched
