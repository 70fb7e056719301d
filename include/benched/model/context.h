#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "benched/base/enum_names.h"
#include "benched/base/time.h"

/// What was measured, on what, built how. Text that is not known is empty here and null in JSON.
namespace benched {

using Labels = std::map<std::string, std::string>;

/// The suite or the subject.
struct Identity {
  std::string name;
  std::string repository;
  std::string version;
  std::string revision;
  std::string branch;
  std::optional<bool> dirty;
  std::optional<Timestamp> commit_date;
  std::string commit_subject;
  Labels labels;
  /// Equal for equal sources, committed or not. Documentation does not count.
  std::string source_digest;
  /// What that will be if all untracked files get committed too. Empty where it is the same.
  std::string digest_with_untracked;
  /// The Benched-Accept trailers of its commit and of those just before, a glob a line, by hash. A
  /// shallow clone cannot look them up later.
  Labels accepts;
};

struct Machine {
  std::string id;
  /// Whether the user chose the id.
  bool named = false;
  std::string fingerprint;
  std::string cpu_model;
  std::optional<std::int64_t> cores;
  std::string architecture;
  std::string os;
  std::string distribution;
  std::string kernel;
  std::optional<std::int64_t> memory_bytes;
  std::optional<double> cpu_limit;
  std::optional<std::int64_t> memory_limit_bytes;
  /// All that a result file tells of its CPU, beside the number of cores.
  std::string caches;
};

enum class Isolation { benchmark, executable };
constexpr auto names_of(Isolation /*unused*/) { return std::array{"benchmark", "executable"}; }

/// The bytes that a program or a library takes once it is loaded.
struct FileSize {
  std::int64_t code = 0;
  std::int64_t data = 0;
};

/// One executable's raw toolchain facts, and how it was run.
struct Executable {
  std::string name;
  std::string path;
  /// "gcc", "clang", "python"
  std::string compiler;
  std::string compiler_version;
  std::string build_type;
  /// Nothing when they are not known, which differs from none.
  std::optional<Strings> flags;
  Strings sanitizers;
  std::string library_version;
  std::string library_build_type;
  Isolation isolation = Isolation::benchmark;
  /// The --benchmark_filter that it was given.
  std::string filter;
  Strings excluded_globs;
  /// How many benchmarks it listed under that filter, selected or not.
  std::optional<std::int64_t> listed;
  /// A short hash of their ids.
  std::string listing;
  /// Its own hash, and by path that of each of the project's libraries that it loads; in a pair, of
  /// all libraries.
  std::string sha256;
  std::map<std::string, std::string> libraries;
  /// For an interpreter: the packages that were pinned, and their versions.
  Labels requirements;
  /// The code-generation flags and defines of each other CMake target that it links.
  Labels linked_flags;
  /// The instruction set that Valgrind presented, and the C library. To counts, it is the machine.
  std::string count_platform;
  /// The config's build variant that it is of.
  std::string variant;
  /// "Catch2 3.4.0". Empty for Google Benchmark and for a command.
  std::string harness;
  /// By name, its own and those of the project's libraries. None for a script or a system program.
  std::map<std::string, FileSize> sizes;
  /// Of the container that it ran in: the image, the engine and the limits. Empty for none.
  Labels container;
};

struct Measurement;

struct Environment {
  std::vector<Executable> executables;

  [[nodiscard]] const Executable* find(const std::string& name) const;
  /// What ran that benchmark, or would have.
  [[nodiscard]] const Executable* find(const Measurement& measurement) const;
};

}  // namespace benched
