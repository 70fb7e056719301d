#pragma once

#include <optional>
#include <string>

#include "benched/base/text.h"
#include "benched/os/git.h"

/// Questions of ancestry. libgit2's own walks fail in a shallow clone, so these stop at its edge.
namespace benched::os {

/// Of several, the newest. Nothing when the histories do not meet in what has been fetched.
std::optional<std::string> merge_base(const Repository& repository, const std::string& one,
                                      const std::string& other);

/// The values of a trailer in the commits that `head` has and `base` has not.
Strings trailers_between(const Repository& repository, const std::string& base,
                         const std::string& head, const std::string& key);

}  // namespace benched::os
