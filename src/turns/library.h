#pragma once

#include <pthread.h>

#include <string_view>

#include "benched/measure/turn_table.h"

/// What the preloaded library knows of Google Benchmark's insides, from 1.5 on.
namespace benched::turns {

/// A pass's threads meet at a barrier before and after the timed loop. These are the members that
/// follow its condition variable.
struct Barrier {
  int threads;
  int meetings;
  int waiting;
};

inline const Barrier& barrier_after(const pthread_cond_t* condition) {
  return *reinterpret_cast<const Barrier*>(condition + 1);
}

/// Where the pass will add up its times, if this is the barrier of a pass whose loop is about to
/// start. Null for any other condition variable, and for a release that lays things out otherwise.
Totals* totals_before(pthread_cond_t* condition);

/// Counts the benchmarks that have ended, from the results file, which is flushed after each.
class EndedBenchmarks {
 public:
  int count(const char* results_file);

 private:
  void read_line(std::string_view line);

  off_t read_bytes_ = 0;
  /// Hashes of the latest row's name and of the name being read, and whether a row of the latest
  /// name has been counted.
  std::size_t name_ = 0;
  std::size_t next_name_ = 0;
  bool is_name_counted_ = false;
  int count_ = 0;
};

}  // namespace benched::turns
