#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "benched/base/sink.h"
#include "benched/model/json.h"
#include "benched/model/run.h"
#include "benched/os/files.h"

/// Other tools' result files, as runs.
namespace benched {

enum class FileFormat {
  google_benchmark,
  google_benchmark_csv,
  pytest_benchmark,
  asv,
  python_benched,
  benched,
  bmf,
  github_action_benchmark,
  hyperfine,
  nanobench,
  catch2,
  flat_json,
  flat_csv,
};
constexpr auto names_of(FileFormat /*unused*/) {
  return std::array{"google-benchmark",
                    "google-benchmark-csv",
                    "pytest-benchmark",
                    "asv",
                    "python-benched",
                    "benched",
                    "bmf",
                    "github-action-benchmark",
                    "hyperfine",
                    "nanobench",
                    "catch2",
                    "json",
                    "csv"};
}

/// Also takes short forms such as "pytest".
FileFormat parse_file_format(const std::string& name);

struct ReadOptions {
  /// Nothing to go by the structure.
  std::optional<FileFormat> format;
  /// For the one benchmark of a flat file.
  std::string flat_name = "results";
  /// What an asv.conf.json says.
  Identity asv_project;
  /// The parameter of an asv environment that holds the subject's version.
  std::string subject_version_param;
};

/// Reads files, on any number of threads, and remembers what several of them share.
class ResultReader {
 public:
  explicit ResultReader(ReadOptions options) : options_(std::move(options)) {}

  /// Each run's id derives from its content, and a run without a date starts at the epoch. There is
  /// none for a file that only describes others. Throws an input error that names the file.
  std::vector<Run> read(std::string_view bytes, const fs::path& file, Sink& sink);

 private:
  std::vector<Run> read_text(const std::string& text, const fs::path& file, FileFormat format,
                             Sink& sink);
  const Json& asv_suite(const fs::path& result_file);

  ReadOptions options_;
  std::mutex asv_suites_mutex_;
  std::map<fs::path, std::shared_ptr<Json>> asv_suites_;
};

/// Throws unless the file holds exactly one run.
Run read_single_run(std::string_view bytes, const fs::path& file, Sink& sink);

/// The project that an asv.conf.json describes.
Identity read_asv_config(const fs::path& file);

/// What a command reported in one round: flat JSON, flat CSV, BMF or the action's custom JSON. The
/// measurement of a flat file has no name.
std::vector<Measurement> read_reported_measures(std::string_view bytes, Sink& sink);

}  // namespace benched
