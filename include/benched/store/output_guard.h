#pragma once

#include "benched/config/config.h"

/// Keeps a command's output from replacing what it reads, or what benched has stored.
namespace benched {

class OutputGuard {
 public:
  /// Of `inputs`, those count that name a file. `-` is standard input.
  OutputGuard(const Config& config, Strings inputs);

  /// Throws where writing it would lose something.
  void check(const fs::path& output) const;

 private:
  Strings inputs_;
  std::vector<fs::path> stores_;
};

}  // namespace benched
