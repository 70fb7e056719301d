#pragma once

#include <set>

#include "support/project.h"

namespace benched::test {

/// Writes FOLDER/N.json for `count` numbers from `first`. File N is from minute N of a fixed day,
/// and its first benchmark took N ns.
void write_results(const Project& project, const std::string& folder, int first, int count,
                   int benchmarks = 2);

/// Writes those, and imports them.
void import_results(Project& project, int first, int count, const std::string& arguments = "");

/// The N of each run that `export` reads whole, oldest first.
std::vector<int> stored_numbers(Project& project, const std::string& arguments = "");

/// From `first`, as `stored_numbers` gives them.
std::vector<int> numbers(int first, int count);

std::vector<fs::path> files_like(const Project& project, const std::string& pattern);

/// The start of a shell command that has tests/fixtures/faults.cpp preloaded.
std::string with_faults(const std::string& settings);

/// Whether there is an rclone that serves "s3" or "sftp". If not, the test is skipped, or in CI
/// failed.
bool can_serve(Project& project, const std::string& protocol);

/// `rclone serve` on loopback, over the project's folder server/.
class Server {
 public:
  /// "s3" or "sftp". Either way the project's config is made to use it.
  Server(Project& project, std::string protocol);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { kill(); }

  void start();
  void kill();

  static constexpr const char* key = "test-access-key";
  static constexpr const char* secret = "test-secret-key";

 private:
  Project* project_;
  std::string protocol_;
  pid_t process_ = 0;
};

}  // namespace benched::test
