#include "cache_settings.h"

#include <fmt/format.h>

#include "benched/os/git_ids.h"
#include "benched/os/secrets.h"
#include "cmake_presets.h"
#include "project_survey.h"

namespace benched {
namespace {

bool is_systems(const std::string& path) {
  return std::ranges::any_of(
      Strings{"/usr/lib", "/usr/lib64", "/usr/share", "/usr/include", "/usr/local", "/lib"},
      [&](const std::string& folder) { return os::is_within(path, folder); });
}

class CacheReader {
 public:
  CacheReader(const CMakeTree& tree, fs::path root) : tree_(&tree), root_(std::move(root)) {
    const auto repository = os::Repository::discover(root_);
    const auto head = repository ? repository->find_commit("HEAD") : std::nullopt;
    if (!repository || !head) return;
    for (const auto& [path, id] : os::file_ids_of_commit(*repository, head->hash))
      committed_.push_back(repository->working_tree() / path);
  }

  [[nodiscard]] bool is_given(const std::string& name, const CacheEntry& entry) const {
    if (name.starts_with("CMAKE_")) return is_users_choice_for_cmake(name, entry);
    return entry.is_given || name.starts_with("FETCHCONTENT_SOURCE_DIR_") ||
           name == "VCPKG_TARGET_TRIPLET";
  }

  [[nodiscard]] bool is_changed(const std::string& name, const CacheEntry& entry,
                                const CacheEntry& usual) const {
    // What a search found, or what is in the build folder, a new folder gets by itself.
    const bool is_place = entry.type.ends_with("PATH") && is_systems(entry.value);
    const bool is_for_debugging =
        !is_optimized_tree(*tree_) && matches_regex("DEBUG|ASSERT|CHECK", to_upper(name));
    return !name.starts_with("CMAKE_") && plain_value(entry.value) != plain_value(usual.value) &&
           !is_place && !is_for_debugging && !has_substring(entry.value, tree_->folder().native());
  }

  [[nodiscard]] std::map<std::string, std::string> settings(const auto& is_users,
                                                            Strings& warnings) const {
    const os::Secrets secrets(os::inherited_variables());
    std::map<std::string, std::string> chosen;
    for (const auto& [name, entry] : tree_->cache()) {
      if (entry.type == "INTERNAL" || entry.type == "STATIC" || entry.value.empty() ||
          entry.value.ends_with("NOTFOUND") || names_instrumentation(name) ||
          !is_users(name, entry))
        continue;
      if (os::Secrets(os::Variables{{name, entry.value}}).any() ||
          os::without_password(secrets.mask(entry.value)) != entry.value) {
        add_once(
            warnings,
            fmt::format("leaving out {}, which may hold a secret; pass it from a variable", name));
      } else {
        chosen[name] = spell(entry.value);
      }
    }
    return chosen;
  }

 private:
  /// What a checkout has too is named there, and the rest by a variable where one leads to it.
  [[nodiscard]] std::string spell(const std::string& value) const {
    Strings parts = split(value, ';');
    for (std::string& part : parts) {
      std::map<std::string, std::string> places;
      if (is_in_every_checkout(part)) places["PWD"] = root_;
      for (const char* name : {"VCPKG_ROOT", "CONDA_PREFIX", "HOME"}) {
        const std::string folder = os::variable(name).value_or("/");
        if (places.empty() && folder != "/" && os::is_within(part, folder)) places[name] = folder;
      }
      const auto place = places.begin();
      part = places.empty()
                 ? within_double_quotes(part)
                 : "$" + place->first +
                       within_double_quotes(("/" / fs::path(part).lexically_relative(place->second))
                                                .lexically_normal());
    }
    const std::string text = join(parts, ";");
    return text == shell_word(value) ? text : '"' + text + '"';
  }

  [[nodiscard]] bool is_users_choice_for_cmake(const std::string& name,
                                               const CacheEntry& entry) const {
    if (name.ends_with("_COMPILER")) {
      const auto usual = os::find_program(name == "CMAKE_C_COMPILER" ? "cc" : "c++");
      return !usual || os::real_path(*usual) != os::real_path(entry.value);
    }
    if (name.ends_with("_FLAGS")) return is_optimized_tree(*tree_);
    if (name.ends_with("_FLAGS_" + to_upper(tree_->cached("CMAKE_BUILD_TYPE"))))
      return is_optimized_tree(*tree_) &&
             !contains(Strings{"-O3 -DNDEBUG", "-O2 -g -DNDEBUG", "-Os -DNDEBUG"}, entry.value);
    return name == "CMAKE_TOOLCHAIN_FILE" || name == "CMAKE_PREFIX_PATH" ||
           name == "CMAKE_CXX_STANDARD" || name.ends_with("_LAUNCHER") ||
           (entry.is_given &&
            !contains(Strings{"CMAKE_BUILD_TYPE", "CMAKE_CONFIGURATION_TYPES",
                              "CMAKE_EXPORT_COMPILE_COMMANDS", "CMAKE_INSTALL_PREFIX"},
                      name));
  }

  [[nodiscard]] bool is_in_every_checkout(const fs::path& path) const {
    if (!os::is_within(path, root_)) return false;
    if (committed_.empty()) return !CMakeTree::folder_above(path);
    return std::ranges::any_of(committed_, [&](const fs::path& one) {
      const fs::path& other = path;
      return os::is_within(other, one) || os::is_within(one, other);
    });
  }

  const CMakeTree* tree_;
  fs::path root_;
  std::vector<fs::path> committed_;
};

}  // namespace

std::map<std::string, std::string> given_settings(const CMakeTree& tree, const fs::path& root,
                                                  Strings& warnings) {
  const CacheReader reader(tree, root);
  return reader.settings(std::bind_front(&CacheReader::is_given, &reader), warnings);
}

std::map<std::string, std::string> changed_settings(
    const CMakeTree& tree, const std::map<std::string, CacheEntry>& defaults, const fs::path& root,
    Strings& warnings) {
  const CacheReader reader(tree, root);
  const auto is_changed = [&](const std::string& name, const CacheEntry& entry) {
    return defaults.contains(name) && reader.is_changed(name, entry, defaults.at(name));
  };
  return reader.settings(is_changed, warnings);
}

bool is_optimized_tree(const CMakeTree& tree) {
  const std::string flags = tree.cached("CMAKE_CXX_FLAGS");
  const std::string type = tree.cached("CMAKE_BUILD_TYPE");
  return (type.empty() || is_optimized_type(type)) && !has_substring(flags, "-fsanitize") &&
         !has_substring(flags, "coverage") && !has_substring(flags, "-O0");
}

}  // namespace benched
