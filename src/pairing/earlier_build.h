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
    /// Whether something has changed that rounds cannot show, because the old version is not kept.
    bool has_unpaired_change = false;
    bool has_unknown_input = false;
    /// The inputs that differ.
    std::set<fs::path> files;
  };

  /// Also adds the old files that the benchmark needs to `programs` and `inputs`.
  Difference compare(const MovedBenchmark& moved, const Target& target);

  /// For each of today's files that has changed, the cached copy of its earlier content. `programs`
  /// has executables and libraries, and `inputs` the files that they read.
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
