#include "stale_products.h"

#include "benched/base/log.h"
#include "benched/project/build_targets.h"
#include "benched/project/cmake_listing.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

/// For a build that cannot be asked which of them it needs.
bool declares_custom_steps(const std::string& code) {
  const std::string text = to_lower(code);
  return has_substring(text, "add_custom_command") || has_substring(text, "externalproject_add");
}

/// Whether a path in CMake code could be that file, whatever its variables hold.
bool may_name(std::string path, const fs::path& file) {
  for (std::size_t start = 0; (start = path.find("${")) != std::string::npos;)
    path.replace(start, std::min(path.find('}', start), path.size()) - start + 1, "*");
  return glob_match(
      "*" + path.substr(path.rfind("./") == std::string::npos ? 0 : path.rfind("./") + 2), file);
}

/// As for a version number in a header. CMake does not notice when such a file changes.
bool reads_while_configuring(const std::string& code, const std::vector<fs::path>& files) {
  Strings paths;
  for (const Strings& call : cmake_calls(code, "file")) {
    const bool reads = contains(Strings{"READ", "STRINGS", "COPY", "COPY_FILE", "MD5"}, call[0]) ||
                       call[0].starts_with("SHA");
    // A folder may be copied whole.
    if (reads && call.size() > 1) paths.push_back(call[1] + (call[0] == "COPY" ? "*" : ""));
  }
  for (const char* command : {"try_compile", "try_run", "execute_process"}) {
    for (const Strings& call : cmake_calls(code, command))
      std::ranges::copy_if(call, std::back_inserter(paths), is_compiled);
  }
  return std::ranges::any_of(paths, [&](const std::string& path) {
    return std::ranges::any_of(files, std::bind_front(may_name, path));
  });
}

}  // namespace

/// Only CMake and Meson are sure to follow headers, and only an edit of compiled files is sure to
/// leave nothing stale behind.
bool remove_stale_products(const SourceCopy& copy, const std::string& title, bool builds_all) {
  const bool is_incremental = copy.has_only_compiled_edits();
  bool declares_any = false;
  bool is_configured = true;
  for (const fs::path& file : is_incremental ? copy.sources() : std::vector<fs::path>()) {
    if (!is_code(file) || is_compiled(file)) continue;
    const std::string code = os::read_or_empty(file);
    declares_any = declares_any || declares_custom_steps(code);
    is_configured = is_configured && !reads_while_configuring(code, copy.edited());
  }
  std::vector<fs::path> kept;
  for (const fs::path& file : is_incremental ? copy.products() : std::vector<fs::path>()) {
    if (file.filename() == "CMakeCache.txt") kept.push_back(file.parent_path());
    if (file.parent_path().filename() == "meson-private")
      add_once(kept, file.parent_path().parent_path());
  }
  // A folder within another is a dependency's, as FetchContent makes.
  const auto is_unsafe = [&](const fs::path& tree) {
    const auto holds_it = [&](const fs::path& other) {
      return other != tree && os::is_within(tree, other);
    };
    return std::ranges::none_of(kept, holds_it) &&
           has_custom_steps(tree, builds_all).value_or(declares_any);
  };
  if (std::ranges::any_of(kept, is_unsafe)) kept.clear();
  log_debug("cache: {} is built {}", title, kept.empty() ? "from nothing" : "incrementally");
  bool lost_any = false;
  copy.remove_products([&](const fs::path& file) {
    const bool is_stale =
        (!is_configured && file.filename() == "CMakeCache.txt") ||
        std::ranges::none_of(kept, [&](const fs::path& tree) { return os::is_within(file, tree); });
    // Configuring may write outside its folder, such as a header beside its template.
    lost_any = lost_any || is_stale;
    return is_stale;
  });
  return !kept.empty() && !lost_any;
}

}  // namespace benched
