#pragma once

#include <map>
#include <optional>

#include "benched/project/link_command.h"

/// Reads what Bazel's queries say of a workspace and its programs.
namespace benched {

/// For `query --output=xml`. It loads only the project's own packages.
inline constexpr const char* bazel_rules_query =
    "kind('cc_binary|cc_test|cc_library|alias', //...)";

/// The labels of the project's programs that link Google Benchmark, from the answer to that query.
Strings bazel_benchmark_labels(std::string_view xml);

/// absl.strings.cord_benchmark for //absl/strings:cord_benchmark, since packages may repeat a name.
std::string name_of_label(const std::string& label);

/// How Bazel made a program.
struct BazelProgram {
  fs::path file;
  /// Its compilation mode, such as "opt".
  std::string mode;
  Strings flags;
  LinkCommand link;

  /// Where its data and libraries are, and the workspace's own folder in there.
  [[nodiscard]] fs::path runfiles() const { return file.native() + ".runfiles"; }
  [[nodiscard]] fs::path working_directory() const;
};

/// By label, from `aquery --output=jsonproto`.
std::map<std::string, BazelProgram> read_bazel_actions(std::string_view json,
                                                       const fs::path& execution_root);

/// Asking Bazel takes seconds, so the answer is kept in a file beside the program.
void save_bazel_program(const BazelProgram& program);
std::optional<BazelProgram> find_bazel_program(const fs::path& file);

}  // namespace benched
