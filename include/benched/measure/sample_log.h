#pragma once

#include <atomic>
#include <cstdint>

/// The memory in which the library in src/sampler writes down what it sees. That library needs only
/// the C library, so nothing here may allocate.
namespace benched::sampling {

/// Names the log's file.
inline constexpr const char* log_variable = "BENCHED_SAMPLES";

enum class Kind : std::uint32_t {
  /// A record that its writer did not live to finish.
  unfinished,
  /// Its words are a stack, innermost first.
  sample,
  /// The same, of a thread that is not one of the benchmark's own.
  helper_sample,
  /// A loaded file. Its words are what was added to its addresses, where it starts and ends, and
  /// then its path.
  module,
};

struct Record {
  std::atomic<Kind> kind;
  /// How many words follow the record.
  std::uint32_t word_count;
  /// Numbers the programs that were started. An address means the same in all records of one.
  std::uint32_t program;
  std::uint32_t benchmark;
  std::uint32_t pass;
  /// The time that a sample stands for.
  float running_seconds;
  float waiting_seconds;
  std::uint32_t padding;

  std::uint64_t* words() { return reinterpret_cast<std::uint64_t*>(this + 1); }
};

/// The records follow it in memory.
struct Log {
  static constexpr std::uint64_t capacity = 64 << 20;

  /// In bytes. This goes on growing beyond `capacity` once the log is full.
  std::atomic<std::uint64_t> used = 0;
  std::atomic<std::uint32_t> programs = 0;
  /// Whether each process is sampled from its start to its end, and not in its timed loops.
  bool is_whole = false;

  Record* record_at(std::uint64_t offset) {
    return reinterpret_cast<Record*>(reinterpret_cast<char*>(this + 1) + offset);
  }
};

}  // namespace benched::sampling
