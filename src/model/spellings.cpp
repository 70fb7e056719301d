#include "benched/model/spellings.h"

#include <cctype>

#include "benched/base/text.h"

namespace benched {

std::string slug_of(const std::string& name) {
  std::string slug;
  for (const char letter : to_lower(name)) {
    if (std::isalnum(letter & 0xFF) != 0 || (letter & 0x80) != 0) {
      slug += letter;
    } else if (!slug.empty() && !slug.ends_with('-')) {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

bool are_name_and_slug(const std::string& one, const std::string& other) {
  return slug_of(one) == other || slug_of(other) == one;
}

std::string Spellings::unify(const std::string& name) {
  if (known_.contains(name)) return name;
  std::string slug = slug_of(name);
  const auto [first, is_new] = by_slug_.emplace(slug, name);
  if (!is_new && name == slug) return first->second;
  // The slug came first. It stands for one name only, or "a<b" and "a>b" would become one.
  if (!is_new && first->second == slug &&
      by_slug_.emplace(" " + slug, name).first->second == name) {
    return slug;
  }
  known_.insert(name);
  return name;
}

}  // namespace benched
