#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "benched/base/sink.h"
#include "benched/model/measurement.h"
#include "benched/os/file_changes.h"
#include "benched/os/files.h"

/// Collects the measures that a command writes to a file of its own.
namespace benched {

inline constexpr const char* results_variable = "BENCHED_RESULTS";

/// The artemis_results files below each folder, as last seen. Commands share it, to search less.
using FoundResults = std::map<fs::path, std::vector<fs::path>>;

/// The file in which one command reports its own measures. It reads only what the latest round
/// wrote, and deletes nothing of the user's.
class ReportedResults {
 public:
  /// Without `configured` places, it searches below `folder` in the first round.
  ReportedResults(std::vector<fs::path> configured, fs::path folder,
                  std::shared_ptr<FoundResults> found);

  /// `offered` is the path in $BENCHED_RESULTS.
  void before_round(const fs::path& offered);
  /// Throws an input error that names the file.
  std::vector<Measurement> after_round(const fs::path& offered, const std::string& id, Sink& sink);

 private:
  struct Leftover {
    os::FileTime stamp;
    std::string content;
  };

  [[nodiscard]] const std::vector<fs::path>& search() const;
  [[nodiscard]] bool is_fresh(const fs::path& file) const;
  [[nodiscard]] std::string new_content(const fs::path& file, Sink& sink) const;

  /// Best first.
  std::vector<fs::path> candidates_;
  bool is_configured_;
  bool is_first_round_ = true;
  bool has_reported_ = false;
  os::FileTime round_start_{};
  fs::path folder_;
  std::shared_ptr<FoundResults> found_;
  std::map<fs::path, Leftover> leftovers_;
};

}  // namespace benched
