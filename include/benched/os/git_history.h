#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "benched/base/text.h"
#include "benched/os/git.h"

/// Questions of ancestry. libgit2's own walks fail in a shallow clone, so these stop at its edge.
namespace benched::os {

/// In a commit's message, it declares a slowdown of the benchmarks that match its value intended.
inline constexpr const char* accept_trailer = "Benched-Accept";

struct Ancestor {
  Timestamp date;
  /// Beyond the edge of a walk, these may be missing from it.
  Strings parents;
};
/// By hash.
using Ancestry = std::unordered_map<std::string, Ancestor>;

/// The commits themselves and all that they descend from. With `since` it stops well before that
/// date, far enough to get past commits with a wrong one.
Ancestry ancestry_of(const Repository& repository, const Strings& tips,
                     Timestamp since = Timestamp::min());

/// Those of `ancestry` that `tips` reach, each after its parents.
Strings parents_first(const Ancestry& ancestry, const Strings& tips);

/// The commits that `head` has and `base` has not, each after its parents.
Strings commits_between(const Repository& repository, const std::string& base,
                        const std::string& head);

/// Of several, the newest. Nothing when the histories do not meet in what has been fetched.
std::optional<std::string> merge_base(const Repository& repository, const std::string& one,
                                      const std::string& other);

Strings trailers_of(const Repository& repository, const std::string& commit,
                    const std::string& key);

/// The same for a commit and its nearest ancestors: by hash, a value a line.
std::map<std::string, std::string> recent_trailers(const Repository& repository,
                                                   const std::string& commit,
                                                   const std::string& key);

/// The values of a trailer in the commits that `head` has and `base` has not.
Strings trailers_between(const Repository& repository, const std::string& base,
                         const std::string& head, const std::string& key);

/// For the end of an error that missing history may explain. Empty for a whole clone.
std::string shallow_advice(const Repository& repository);

Strings tag_names(const Repository& repository);

}  // namespace benched::os
