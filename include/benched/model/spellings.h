#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

/// Matches names that an outside format turned into slugs with their originals.
namespace benched {

/// "build-time" for "Build Time"
std::string slug_of(const std::string& name);

/// In either order.
bool are_name_and_slug(const std::string& one, const std::string& other);

/// Lets a name and its slug stand for the same thing. Two names with one slug stay apart.
class Spellings {
 public:
  /// The spelling that was seen first.
  std::string unify(const std::string& name);

 private:
  std::unordered_set<std::string> known_;
  std::unordered_map<std::string, std::string> by_slug_;
};

}  // namespace benched
