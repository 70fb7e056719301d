#include "benched/checkout/revisions.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/os/git_history.h"

namespace benched {
namespace {

os::Repository repository_of(const fs::path& folder) {
  if (auto found = os::Repository::discover(folder)) return *found;
  throw input_error("past commits are built from git, and {} is in no repository", folder.string());
}

/// A build that names the user's own checkout would measure today's subject under each old name.
void require_movable(const Config& config, const fs::path& subject) {
  if (os::is_within(config.root, subject)) return;
  const auto check = [&](const std::string& place, const std::string& text) {
    if (!has_substring(text, subject.native()) || has_substring(text, "BENCHED_SUBJECT_PATH"))
      return;
    throw input_error(
        "{} names the subject's own checkout, {}, so each build would get today's code; take its "
        "place from $BENCHED_SUBJECT_PATH, or use a relative path",
        place, subject.string());
  };
  check(config.place_of("build.command"), config.build_command);
  for (const char* name : {"CMakeLists.txt", "Makefile", "meson.build"})
    check(name, os::read_or_empty(config.root / name));
}

}  // namespace

os::Commit Checkouts::commit(const std::string& revision) const {
  if (revision.empty()) throw input_error("a revision is empty; is a variable unset?");
  if (auto found = varied.find_here_or_at_origin(revision)) return *found;
  throw input_error("'{}' is not a git revision of {}{}", revision, varied.working_tree().string(),
                    os::shallow_advice(varied));
}

fs::path subject_folder(const Config& config) {
  return config.subject.path.empty() ? config.root : config.subject.path;
}

Checkouts subject_checkouts(const Config& config) {
  Checkouts checkouts{repository_of(subject_folder(config))};
  std::vector<fs::path> trees{checkouts.varied.working_tree()};
  for (const fs::path& folder : {config.root, config.suite.path}) {
    if (folder.empty()) continue;
    os::Repository repository = repository_of(folder);
    if (contains(trees, repository.working_tree())) continue;
    trees.push_back(repository.working_tree());
    checkouts.fixed.push_back(std::move(repository));
  }
  require_movable(config, trees.front());
  return checkouts;
}

}  // namespace benched
