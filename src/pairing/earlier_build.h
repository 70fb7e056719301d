#pragma once

#include "benched/pairing/recheck.h"
#include "moves.h"

namespace benched {

/// How an earlier run's programs and inputs differ from today's, and which of them the cache has.
class EarlierBuild {
 public:
  EarlierBuild(const RecheckRequest& request, const RunHeader& run)
      : request_(&request), run_(&run) {}

  struct Difference {
    /// Whether rounds can set the old side beside the new.
    bool can_pair = false;
    /// Whether something has changed that they cannot show, or may have.
    bool has_unpaired_change = false;
    bool has_unknown_input = false;
    /// The inputs that differ.
    std::set<fs::path> files;
  };

  /// Adds to `programs` and `inputs` what that benchmark needs.
  Difference compare(const Moved& moved, const Target& target);

  /// The earlier content of today's executables and libraries, and of the files that they read.
  std::map<fs::path, fs::path> programs;
  std::map<fs::path, fs::path> inputs;

 private:
  enum class Code { same, kept, lost };

  Code compare_code(const Executable* then, const Target& target);
  const std::optional<fs::path>& kept(const std::string& digest);

  const RecheckRequest* request_;
  const RunHeader* run_;
  std::map<std::string, std::optional<fs::path>> kept_;
};

}  // namespace benched
