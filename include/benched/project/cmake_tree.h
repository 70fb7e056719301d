#pragma once

#include <map>
#include <optional>
#include <string>

#include "benched/base/text.h"
#include "benched/os/files.h"

/// Reads the compiler, flags and targets of a CMake build folder.
namespace benched {

struct TargetBuild {
  std::string build_type;
  Strings flags;
};

/// What a CMake build folder says of how it was configured. It is only read.
class CMakeTree {
 public:
  /// The folder of the nearest CMakeCache.txt above `file`.
  static std::optional<fs::path> folder_above(const fs::path& file);

  explicit CMakeTree(fs::path folder);

  /// Empty when the cache has no such entry.
  [[nodiscard]] std::string cached(const std::string& name) const;
  /// "ID" or "VERSION" of the C++ compiler.
  [[nodiscard]] std::string compiler_fact(const std::string& name) const;
  /// From the Ninja or Make files, so with the target's own flags. Nothing for a foreign file.
  [[nodiscard]] std::optional<TargetBuild> build_of(const fs::path& executable) const;
  /// What a target without flags of its own gets.
  [[nodiscard]] TargetBuild default_build() const;

 private:
  struct NinjaStep {
    std::string first_input;
    std::map<std::string, std::string> variables;
  };

  void read_ninja_file(const fs::path& file);
  [[nodiscard]] std::optional<TargetBuild> ninja_build_of(const fs::path& executable) const;
  [[nodiscard]] std::optional<TargetBuild> make_build_of(const fs::path& executable) const;
  [[nodiscard]] Strings portable_flags(const std::string& text) const;

  fs::path folder_;
  std::map<std::string, std::string> cache_;
  /// By first output.
  std::map<std::string, NinjaStep> ninja_steps_;
};

/// The value in a `set(NAME "VALUE")` line of a file that CMake generated.
std::string generated_setting(const fs::path& file, const std::string& name);

}  // namespace benched
