#include "cache_settings.h"

#include <fmt/format.h>

#include "benched/os/file_changes.h"
#include "benched/os/git_ids.h"
#include "benched/os/secrets.h"
#include "benched/project/cmake_listing.h"
#include "cmake_presets.h"
#include "project_survey.h"

namespace benched {
namespace {

/// CMake spells a switch in many ways.
std::string plain_value(const std::string& value) {
  const std::string upper = to_upper(value);
  if (contains(Strings{"ON", "YES", "TRUE", "Y", "1"}, upper)) return "ON";
  return contains(Strings{"OFF", "NO", "FALSE", "N", "0", ""}, upper) ? "OFF" : value;
}

/// The values that each variable may have without the user's doing. "*" is any.
std::multimap<std::string, std::string> declared_values(const CMakeTree& tree,
                                                        const fs::path& root) {
  std::multimap<std::string, std::string> values{{"BUILD_TESTING", "ON"}};
  const auto is_listing = [](const std::string& name) {
    return name == "CMakeLists.txt" || name.ends_with(".cmake");
  };
  for (const fs::path& file : os::files_below(root, is_listing)) {
    const std::string code = os::read_or_empty(file);
    const auto add = [&](const std::string& name, const std::string& value) {
      values.emplace(replace_all(name, "${PROJECT_NAME}", tree.cached("CMAKE_PROJECT_NAME")),
                     plain_value(value));
    };
    for (const char* command : {"option", "cmake_dependent_option"}) {
      for (const Strings& call : cmake_calls(code, command))
        add(call[0], call.size() > 2 ? call[2] : "");
    }
    for (const Strings& call : cmake_calls(code, "set")) {
      if (call.size() > 3 && contains(call, "CACHE"))
        add(call[0], call.back() == "FORCE" ? "*" : call[1]);
    }
  }
  return values;
}

bool is_systems(const std::string& path) {
  return std::ranges::any_of(
      Strings{"/usr/lib", "/usr/lib64", "/usr/share", "/usr/include", "/usr/local", "/lib"},
      [&](const std::string& folder) { return os::is_within(path, folder); });
}

class CacheReader {
 public:
  CacheReader(const CMakeTree& tree, fs::path root)
      : tree_(&tree), root_(std::move(root)), declared_(declared_values(tree, root_)) {
    const auto repository = os::Repository::discover(root_);
    const auto head = repository ? repository->find_commit("HEAD") : std::nullopt;
    if (!repository || !head) return;
    for (const auto& [path, id] : os::file_ids_of_commit(*repository, head->hash))
      committed_.push_back(repository->working_tree() / path);
  }

  [[nodiscard]] bool is_users(const std::string& name, const CacheEntry& entry) const {
    const std::string& value = entry.value;
    if (entry.type == "INTERNAL" || entry.type == "STATIC" || value.empty() ||
        value.ends_with("NOTFOUND") || names_instrumentation(name))
      return false;
    if (name.starts_with("CMAKE_")) return is_users_choice_for_cmake(name, entry);
    if (entry.is_given || name.starts_with("FETCHCONTENT_SOURCE_DIR_") ||
        name == "VCPKG_TARGET_TRIPLET")
      return true;
    if (name.ends_with("_DIR") && os::is_folder(value) && !declared_.contains(name))
      return is_package_by_hand(value);
    const auto [first, last] = declared_.equal_range(name);
    const auto explains = [&](const auto& one) {
      const bool is_computed_text = has_substring(one.second, "$") && entry.type != "BOOL";
      return one.second == "*" || one.second == plain_value(value) || is_computed_text;
    };
    return first != last && std::none_of(first, last, explains);
  }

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

 private:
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

  /// For a NAME_DIR that no search would have come to.
  [[nodiscard]] bool is_package_by_hand(const std::string& folder) const {
    Strings searched = split(tree_->cached("CMAKE_PREFIX_PATH"), ';');
    searched.push_back(root_);
    searched.push_back(tree_->folder());
    return !is_systems(folder) && tree_->cached("CMAKE_TOOLCHAIN_FILE").empty() &&
           std::ranges::none_of(searched, [&](const std::string& one) {
             return !one.empty() && os::is_within(folder, one);
           });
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
  std::multimap<std::string, std::string> declared_;
  std::vector<fs::path> committed_;
};

}  // namespace

std::map<std::string, std::string> settings_of(const CMakeTree& tree, const fs::path& root,
                                               Sink& sink) {
  const CacheReader reader(tree, root);
  const os::Secrets secrets(os::inherited_variables());
  std::map<std::string, std::string> settings;
  for (const auto& [name, entry] : tree.cache()) {
    if (!reader.is_users(name, entry)) continue;
    if (os::Secrets(os::Variables{{name, entry.value}}).any() ||
        os::without_password(secrets.mask(entry.value)) != entry.value) {
      sink.warn(
          fmt::format("leaving out {}, which may hold a secret; pass it from a variable", name));
    } else {
      settings[name] = reader.spell(entry.value);
    }
  }
  return settings;
}

bool is_optimized_tree(const CMakeTree& tree) {
  const std::string flags = tree.cached("CMAKE_CXX_FLAGS");
  const std::string type = tree.cached("CMAKE_BUILD_TYPE");
  return (type.empty() || is_optimized_type(type)) && !has_substring(flags, "-fsanitize") &&
         !has_substring(flags, "coverage") && !has_substring(flags, "-O0");
}

}  // namespace benched
