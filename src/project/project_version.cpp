#include "project_version.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/project/cmake_listing.h"

namespace benched {
namespace {

std::string ask(os::Launcher& launcher, const std::string& program, Strings arguments) {
  const auto path = os::find_program(program);
  if (!path) return {};
  arguments.insert(arguments.begin(), *path);
  const os::Outcome outcome =
      launcher.run({.arguments = arguments, .output = os::Output::capture, .timeout_seconds = 120});
  return outcome.succeeded() ? trim(outcome.output) : "";
}

/// A package's config file may do anything, so it needs a real project around it.
std::string ask_cmake(const std::string& package, const CMakeTree* tree, os::Launcher& launcher) {
  const os::TemporaryFolder folder;
  os::write_file(folder.path() / "CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.16)
project(probe CXX)
find_package(${PACKAGE} QUIET)
string(TOUPPER ${PACKAGE} upper)
if(NOT ${PACKAGE}_VERSION)
  set(${PACKAGE}_VERSION "${${upper}_VERSION}")
endif()
file(WRITE ${CMAKE_SOURCE_DIR}/version "${${PACKAGE}_VERSION}")
)");
  Strings arguments{"-S", folder.path(), "-B", folder.path() / "build", "-DPACKAGE=" + package};
  for (const std::string& name :
       Strings{package + "_DIR", "CMAKE_PREFIX_PATH", "CMAKE_CXX_COMPILER"}) {
    const std::string value = tree != nullptr ? tree->cached(name) : "";
    if (!value.empty()) arguments.push_back(fmt::format("-D{}={}", name, value));
  }
  if (os::find_program("ninja")) arguments.emplace_back("-GNinja");
  ask(launcher, "cmake", arguments);
  return os::read_or_empty(folder.path() / "version");
}

}  // namespace

CMakeProject read_cmake_project(const fs::path& folder, const CMakeTree* tree) {
  const auto calls = cmake_calls(os::read_or_empty(folder / "CMakeLists.txt"), "project");
  if (calls.empty()) return {};
  const Strings& arguments = calls.front();
  const bool is_its_tree =
      tree != nullptr && os::real_path(tree->cached("CMAKE_HOME_DIRECTORY") + "/.") == folder;
  const auto resolved = [&](const std::string& written, const char* cache_entry) {
    if (!has_substring(written, "${")) return written;
    return is_its_tree ? tree->cached(cache_entry) : "";
  };
  const auto keyword = std::ranges::find(arguments, "VERSION");
  return {resolved(arguments.front(), "CMAKE_PROJECT_NAME"),
          arguments.end() - keyword > 1 ? resolved(keyword[1], "CMAKE_PROJECT_VERSION") : ""};
}

std::string installed_version(const std::string& package, const CMakeTree* tree,
                              os::Launcher& launcher) {
  // The copy that the build found counts, whatever else is installed.
  const bool found_by_cmake = tree != nullptr && os::is_folder(tree->cached(package + "_DIR"));
  std::string version = found_by_cmake ? ask_cmake(package, tree, launcher) : "";
  if (version.empty()) version = ask(launcher, "pkg-config", {"--modversion", "--", package});
  if (version.empty() && !found_by_cmake) version = ask_cmake(package, tree, launcher);
  if (version.empty()) {
    throw input_error(
        "neither pkg-config nor CMake knows a version of the distribution '{}'; "
        "install it, or give the version instead",
        package);
  }
  return version;
}

}  // namespace benched
