#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "benched/base/text.h"
#include "benched/os/files.h"

/// Reads the compiler, flags and targets of a CMake build folder. Of Meson's, it reads the links.
namespace benched {

struct TargetBuild {
  std::string build_type;
  Strings flags;
  /// What `cmake --build` takes as --target.
  std::string target;
  /// The flags of each target whose code is in it or is loaded with it, by name.
  std::map<std::string, Strings> linked;
};

struct CacheEntry {
  std::string type;
  std::string value;
  /// Whether it came from -D, and no code has declared it since.
  bool is_given = false;
  /// The last line of its description.
  std::string help;
};

/// An executable that the build can make.
struct LinkedProgram {
  fs::path file;
  std::string target;
  /// The build folder of the directory that declares it.
  fs::path folder;
  /// The file name of each library that it gets, at any depth, or its -l option.
  std::set<std::string> libraries;
};

/// What a CMake build folder says of how it was configured. It is only read.
class CMakeTree {
 public:
  /// The folder of the nearest CMakeCache.txt above `file`.
  static std::optional<fs::path> folder_above(const fs::path& file);

  explicit CMakeTree(fs::path folder);

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  /// Empty when the cache has no such entry.
  [[nodiscard]] std::string cached(const std::string& name) const;
  [[nodiscard]] const std::map<std::string, CacheEntry>& cache() const { return cache_; }
  [[nodiscard]] std::vector<LinkedProgram> programs() const;
  /// "ID" or "VERSION" of the C++ compiler.
  [[nodiscard]] std::string compiler_fact(const std::string& name) const;
  /// From the Ninja or Make files, so with the target's own flags. Nothing for a foreign file.
  [[nodiscard]] std::optional<TargetBuild> build_of(const fs::path& executable) const;
  /// What a target without flags of its own gets.
  [[nodiscard]] TargetBuild default_build() const;

 private:
  /// What makes one object, library or executable.
  struct Step {
    /// From the top of the build folder.
    Strings inputs;
    /// For an object: its defines and flags.
    std::map<std::string, std::string> variables;
    /// For a link with Make: its target.
    std::string target;
    /// For the link of an executable: where its objects go, such as lib/CMakeFiles/NAME.dir.
    std::optional<fs::path> objects;
    /// For any link: the words of its command that may name a library.
    Strings libraries;
  };

  Step* add_ninja_step(const std::string& line);
  void read_ninja_file(const fs::path& file);
  void read_make_target(const fs::path& target);
  [[nodiscard]] Strings flags_of(const std::string& object) const;
  void add_libraries(const Step& link, std::set<std::string>& libraries) const;
  void add_linked(const Step& link, std::set<std::string>& seen, TargetBuild& build) const;
  [[nodiscard]] Strings portable_flags(const std::string& text) const;

  fs::path folder_;
  std::map<std::string, CacheEntry> cache_;
  /// By first output.
  std::map<std::string, Step> steps_;
};

/// The value in a `set(NAME "VALUE")` line of a file that CMake generated.
std::string generated_setting(const fs::path& file, const std::string& name);

}  // namespace benched
