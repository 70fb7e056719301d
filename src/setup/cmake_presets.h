#pragma once

#include <map>

#include "benched/base/text.h"
#include "benched/os/files.h"

namespace benched {

/// A configure preset, with all that it inherits.
struct Preset {
  std::string name;
  std::map<std::string, std::string> variables;
  std::string generator;
  fs::path build_folder;
  /// That of the file's format.
  std::int64_t file_version = 0;

  [[nodiscard]] bool is_optimized() const;
  /// The first CMake that reads its file.
  [[nodiscard]] std::pair<int, int> least_cmake() const;
};

/// Those of CMakePresets.json that can be used here, the one that best suits benchmarks first. A
/// user's own presets are in no commit, so no checkout has them.
std::vector<Preset> usable_presets(const fs::path& root);

/// "ON" or "OFF" for each of CMake's spellings of those, and any other value as it is.
std::string plain_value(const std::string& value);

bool is_optimized_type(const std::string& build_type);
/// Whether the name of a preset or an option tells of a sanitizer, coverage or the like.
bool names_instrumentation(const std::string& name);

}  // namespace benched
