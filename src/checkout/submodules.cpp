#include "submodules.h"

namespace benched {

Submodules::Submodules(const SourceTree& parent, const os::Git& git)
    : parent_(&parent), git_(&git) {
  for (const Strings& listing : {Strings{"config", "-z", "--list", "--file=.gitmodules"},
                                 Strings{"config", "-z", "--list"}}) {
    for (const std::string& record : split(git.answer(listing), '\0')) {
      const std::size_t end = record.find('\n');
      if (end != std::string::npos) settings_[record.substr(0, end)] = record.substr(end + 1);
    }
  }
  constexpr std::string_view start = "submodule.";
  for (const auto& [key, value] : settings_) {
    if (glob_match("submodule.*.path", key))
      names_[value] = key.substr(start.size(), key.rfind('.') - start.size());
  }
}

std::optional<SourceTree> Submodules::source_of(const std::string& path, const std::string& commit,
                                                Mirrors& mirrors) const {
  const os::Repository& outer = parent_->repository;
  const fs::path in_use = outer.working_tree() / path;
  const bool is_in_use = !outer.working_tree().empty() && os::exists(in_use / ".git");
  const auto named = names_.find(path);
  if (named == names_.end() || (parent_->wants_submodule && !parent_->wants_submodule(in_use)))
    return std::nullopt;
  const std::string& name = named->second;
  if (!is_in_use && setting(name, "update") == "none") return std::nullopt;
  if (setting(name, "active").empty())
    git_->run({"config", "submodule." + name + ".active", "true"});

  SourceTree tree = *parent_;
  tree.url.clear();
  if (!is_in_use || parent_->commit) tree.commit = commit;
  for (const fs::path& place :
       {is_in_use ? in_use : fs::path(), outer.git_folder() / "modules" / name,
        outer.common_folder() / "modules" / name}) {
    if (!os::exists(place)) continue;
    tree.repository = os::Repository::open(place);
    if (!tree.commit || tree.repository.find_commit(commit)) return tree;
  }
  tree.url = url_of(name);
  tree.repository = mirrors.with_commit(tree.url, commit);
  return tree;
}

std::string Submodules::setting(const std::string& name, const char* key) const {
  const auto found = settings_.find(fmt::format("submodule.{}.{}", name, key));
  return found != settings_.end() ? found->second : "";
}

/// A relative one starts from the parent's remote.
std::string Submodules::url_of(const std::string& name) const {
  std::string url = setting(name, "url");
  if (url.empty()) throw input_error(".gitmodules has no url for the submodule {}", name);
  if (!url.starts_with("./") && !url.starts_with("../")) return url;
  std::string base = git_->answer({"remote", "get-url", "--", parent_->repository.usual_remote()});
  if (base.empty()) base = parent_->repository.working_tree();
  while (base.ends_with('/')) base.pop_back();
  char separator = '/';
  for (; url.starts_with("./") || url.starts_with("../"); url.erase(0, url.find('/') + 1)) {
    const std::size_t last = base.find_last_of("/:");
    if (url.starts_with("./") || last == std::string::npos) continue;
    separator = base[last];
    base.erase(last);
  }
  return base + separator + url;
}

}  // namespace benched
