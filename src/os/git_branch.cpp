#include "benched/os/git_branch.h"

#include "git_access.h"

namespace benched::os {

bool is_checked_out(const Repository& repository, const std::string& branch) {
  return repository.branch() == branch || repository.access()->is_checked_out(branch);
}

std::string remote_for(const Repository& repository, const std::string& branch) {
  const std::string own = repository.access()->upstream_remote(branch);
  return own.empty() ? repository.usual_remote() : own;
}

std::string tip_of(const Repository& repository, const std::string& reference) {
  return repository.access()->tip_of(reference);
}

Tree tree_of(const Repository& repository, const std::string& commit) {
  return commit.empty() ? Tree() : repository.access()->tree_of(commit, false);
}

bool has_object(const Repository& repository, const std::string& hash) {
  return repository.access()->has_object(hash);
}

std::string read_blob(const Repository& repository, const std::string& hash) {
  return repository.access()->read_blob(hash);
}

std::string write_blob(const Repository& repository, std::string_view content) {
  return repository.access()->write_blob(content);
}

std::string write_commit(const Repository& repository, const Tree& tree, const Strings& parents,
                         const std::string& message) {
  return repository.access()->write_commit(tree, parents, message);
}

bool move_reference(const Repository& repository, const std::string& reference,
                    const std::string& from, const std::string& to) {
  return repository.access()->move_reference(reference, from, to);
}

}  // namespace benched::os
