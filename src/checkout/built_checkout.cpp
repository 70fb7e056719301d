#include "benched/checkout/built_checkout.h"

#include <algorithm>

#include "benched/os/binary.h"

namespace benched {
namespace {

constexpr const char* library_path = "LD_LIBRARY_PATH";

/// What must come before one folder of a search path: its copy, and the folders of this build's
/// products that it has namesakes of.
void add_own_folders(Strings& folders, const fs::path& entry, const std::string& variable,
                     const BuiltCheckout& built) {
  const fs::path real = os::real_path(entry);
  if (const fs::path copy = built.copy_of(real); copy != real && os::is_folder(copy))
    add_once(folders, copy);
  // A project's own `test` or `sort` must not stand in for the system's in a script.
  if (variable == "PATH" &&
      contains(Strings{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}, real.native()))
    return;
  for (const auto& [name, file] : built.products) {
    if (os::exists(entry / name) && !os::is_folder(entry / name))
      add_once(folders, file.parent_path());
  }
}

/// For a variable that names a program or a library, as LD_PRELOAD does.
std::string own_file(const std::string& entry, const BuiltCheckout& built) {
  const fs::path copy = built.copy_of(entry);
  return built.products.contains(copy.filename()) && os::is_executable_file(copy) ? copy.native()
                                                                                  : entry;
}

}  // namespace

fs::path BuiltCheckout::copy_of(const fs::path& path) const {
  const fs::path plain = path.lexically_normal();
  const auto holds_it = [&](const fs::path& tree) { return os::is_within(plain, tree); };
  return std::ranges::any_of(trees, holds_it)
             ? os::real_path(folder / plain.lexically_relative(common))
             : path;
}

fs::path BuiltCheckout::original_of(const fs::path& copy) const {
  return (common / copy.lexically_relative(folder)).lexically_normal();
}

void BuiltCheckout::redirect(os::Variables& variables) const {
  for (auto& [name, value] : variables) {
    const bool is_search_path = name == "PATH" || name == library_path || name == "PYTHONPATH";
    Strings entries;
    for (const std::string& entry : split(value, ':')) {
      if (is_search_path && entry.starts_with('/')) add_own_folders(entries, entry, name, *this);
      entries.push_back(entry.starts_with('/') ? own_file(entry, *this) : entry);
    }
    value = join(entries, ":");
  }
}

void BuiltCheckout::prefer_own_libraries(os::Process& process) const {
  const auto binary = os::Binary::open(process.arguments.front());
  Strings folders;
  for (const std::string& name : binary ? binary->needed_libraries() : Strings()) {
    if (products.count(name) == 1) add_once(folders, products.find(name)->second.parent_path());
  }
  if (folders.empty()) return;
  std::string& path = process.variables[library_path];
  path = join_known({join(folders, ":"), path}, ":");
}

}  // namespace benched
