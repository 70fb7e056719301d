#include "benched/pairing/fresh_copies.h"

#include <ranges>

#include "benched/os/binary.h"
#include "benched/os/libraries.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

std::vector<fs::path> own_files(const Target& target, const Side& side, os::Launcher& launcher) {
  if (target.file.empty() || !os::Binary::open(target.file) ||
      (target.is_command && !is_projects_file(target.file, {side.tree})))
    return {};
  std::vector<fs::path> files{target.file};
  for (const fs::path& library : os::loaded_libraries(launcher, target.process)) {
    if (is_projects_file(library, {side.tree}) &&
        !library.filename().native().starts_with("libbenchmark") &&
        !library.filename().native().starts_with("ld-"))
      files.push_back(library);
  }
  return files;
}

}  // namespace

void FreshCopies::Copy::redirect(os::Process& process) const {
  if (os::real_path(process.arguments.front()) != os::real_path(files.front())) return;
  process.arguments.front() = mirror->place_of(files.front());
  std::vector<fs::path> libraries;
  for (const fs::path& library : files | std::views::drop(1))
    libraries.push_back(mirror->place_of(library));
  os::override_libraries(process.variables, libraries, method);
}

const std::vector<fs::path>& FreshCopies::files_of(const Target& target) {
  return copy_of(target).files;
}

void FreshCopies::substitute(std::map<fs::path, fs::path> others) {
  substitutes_ = std::move(others);
  renew();
}

void FreshCopies::redirect(const Target& target, os::Process& process) {
  const Copy& copy = copy_of(target);
  if (copy.files.empty()) return;
  if (filled_ != &copy || !filled_is_fresh_) fill(copy);
  copy.redirect(process);
}

FreshCopies::Copy& FreshCopies::copy_of(const Target& target) {
  const auto [entry, is_new] = copies_.try_emplace(&target);
  Copy& copy = entry->second;
  if (!is_new) return copy;
  copy.files = own_files(target, *side_, *launcher_);
  try {
    if (!copy.files.empty()) make_mirror(copy, target);
  } catch (const std::exception& error) {
    sink_->note(fmt::format("{} is run where it is, and not as fresh copies: {}", target.facts.name,
                            error.what()));
    copy = {};
    filled_ = nullptr;
  }
  return copy;
}

void FreshCopies::make_mirror(Copy& copy, const Target& target) {
  copy.mirror =
      std::make_unique<os::FolderMirror>(copy.files, os::folder_for_programs(spare_folder_));
  fill(copy);
  std::vector<fs::path> wanted = os::loaded_libraries(*launcher_, target.process);
  for (fs::path& library : wanted) {
    if (contains(copy.files, library)) library = os::real_path(copy.mirror->place_of(library));
  }
  for (const os::Override method : {os::Override::search_path, os::Override::preload}) {
    copy.method = method;
    os::Process process = target.process;
    copy.redirect(process);
    if (std::ranges::is_permutation(os::loaded_libraries(*launcher_, process), wanted)) return;
  }
  throw system_error("a copy would load other libraries");
}

void FreshCopies::fill(const Copy& copy) {
  if (filled_ != nullptr && filled_ != &copy) {
    for (const fs::path& file : filled_->files) filled_->mirror->remove(file);
  }
  for (const fs::path& file : copy.files)
    copy.mirror->put(file, substitutes_.contains(file) ? substitutes_.at(file) : file);
  filled_ = &copy;
  filled_is_fresh_ = true;
}

}  // namespace benched
