#pragma once

#include "benched/checkout/git_checkout.h"
#include "benched/os/git_program.h"

namespace benched {

/// Says where the submodules of one checkout come from.
class Submodules {
 public:
  /// `git` is of the checkout, which has its own files already.
  Submodules(const SourceTree& parent, const os::Git& git);

  /// The user's own copy where it has the commit, so that no network is needed, and else a mirror.
  /// Nothing for one that `git submodule update --init` would leave empty.
  std::optional<SourceTree> source_of(const std::string& path, const std::string& commit,
                                      Mirrors& mirrors) const;

 private:
  [[nodiscard]] std::string setting(const std::string& name, const char* key) const;
  [[nodiscard]] std::string url_of(const std::string& name) const;

  const SourceTree* parent_;
  const os::Git* git_;
  /// From .gitmodules, and on top of that from the config.
  std::map<std::string, std::string> settings_;
  /// By path.
  std::map<std::string, std::string> names_;
};

}  // namespace benched
