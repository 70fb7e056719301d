#pragma once

#include <git2.h>

#include <memory>
#include <string>

namespace benched::os {

/// Calls a libgit2 function that hands out an object through its first argument. Null on failure.
template <class Object, class... Parameters, class... Arguments>
std::shared_ptr<Object> acquire(int (*function)(Object**, Parameters...), void (*release)(Object*),
                                Arguments... arguments) {
  Object* object = nullptr;
  if (function(&object, arguments...) != 0) return nullptr;
  return {object, release};
}

inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

inline std::string last_git_error() {
  const git_error* error = git_error_last();
  return error != nullptr ? error->message : "unknown error";
}

inline std::shared_ptr<git_commit> lookup_commit(git_repository* repository,
                                                 const std::string& hash) {
  git_oid id;
  if (git_oid_fromstr(&id, hash.c_str()) != 0) return nullptr;
  return acquire(git_commit_lookup, git_commit_free, repository, &id);
}

}  // namespace benched::os
