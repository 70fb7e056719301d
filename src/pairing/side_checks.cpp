#include "side_checks.h"

#include <algorithm>
#include <set>

#include "benched/base/error.h"
#include "benched/os/binary.h"
#include "benched/os/libraries.h"
#include "benched/project/cmake_tree.h"

namespace benched {
namespace {

using Hashes = std::map<fs::path, std::string>;

const std::string& hash_of(const fs::path& file, Hashes& known) {
  const auto found = known.find(file);
  return found != known.end() ? found->second : known[file] = os::hash_file(file);
}

void check_library(const fs::path& library, const fs::path& own, const fs::path& other,
                   const char* name, Sink& sink) {
  const std::string stem = split(library.filename().native(), '.').front();
  if (!os::is_within(library, other) || stem == "libbenchmark" || stem == "libbenchmark_main")
    return;
  if (own == other) {
    sink.warn(fmt::format("both sides may load {}, so a change in it would not be measured",
                          os::display_path(library)));
    return;
  }
  // Where one tree holds the other, a library belongs to the inner one.
  if (os::is_within(own, other) && os::is_within(library, own)) return;
  throw input_error(
      "{} would load {} from the other side's tree, so both would run the same code. A "
      "copied build folder keeps its RPATH: build each side in its own folder, or set "
      "CMAKE_BUILD_RPATH_USE_ORIGIN",
      name, os::display_path(library));
}

/// What the side would execute, whatever its files are called.
std::multiset<std::string> code_of(const std::vector<Target>& targets) {
  std::multiset<std::string> hashes;
  for (const Target& target : targets) {
    hashes.insert(target.facts.sha256);
    for (const auto& [path, hash] : target.facts.libraries) hashes.insert(hash);
  }
  return hashes;
}

/// False for a script, or a command from outside the side's tree, since what such a program goes on
/// to run is not seen.
bool is_all_its_code(const Target& target, const Side& side) {
  return !target.is_command ||
         (os::is_within(target.file, side.tree) && os::Binary::open(target.file));
}

}  // namespace

void inspect_binaries(const Sides& sides, const fs::path& working_tree, std::vector<Target>& base,
                      std::vector<Target>& head, os::Launcher& launcher, Sink& sink) {
  Hashes known;
  bool sees_all_code = true;
  const auto inspect = [&](std::vector<Target>& targets, const Side& own, const Side& other,
                           const char* name) {
    for (Target& target : targets) {
      sees_all_code = sees_all_code && is_all_its_code(target, own);
      if (target.file.empty()) continue;
      record_files(target, {own.tree}, launcher);
      for (const fs::path& library : os::loaded_libraries(launcher, target.process)) {
        // Two variants may share a tree, and with it the libraries that they build alike.
        if (!own.variant) check_library(library, own.tree, other.tree, name, sink);
        // If the other side is a snapshot of the working tree, a library from the user's own build
        // of that tree has the other side's code too.
        if (other.is_working_tree && !own.built && !own.is_working_tree && !own.restored &&
            CMakeTree::folder_above(library)) {
          check_library(library, own.tree, working_tree, name, sink);
        }
        target.facts.libraries[os::relative_if_within(library, own.tree)] = hash_of(library, known);
      }
    }
  };
  inspect(base, sides.base, sides.head, "base");
  inspect(head, sides.head, sides.base, "head");
  if (sides.base.variant) return;
  if (sees_all_code && code_of(base) == code_of(head)) {
    sink.warn("base and head are identical executables with identical libraries");
  } else if (sides.base.built && sides.head.built &&
             sides.base.built->source_digest == sides.head.built->source_digest) {
    sink.warn("base and head are built from identical sources");
  }
}

}  // namespace benched
