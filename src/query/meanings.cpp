#include "meanings.h"

#include "lineage.h"

namespace benched {
namespace {

using IdentityMatch = std::function<std::string(const Identity&)>;

Meaning of_either_identity(const std::string& kind, const std::string& spelling,
                           const IdentityMatch& match) {
  return {kind, spelling, [match](const RunHeader& header) {
            const std::string found = match(header.subject);
            return found.empty() ? match(header.suite) : found;
          }};
}

Meaning field_equals(const std::string& kind, std::string Identity::* field,
                     const std::string& text) {
  return of_either_identity(kind, kind + "=" + text, [field, text](const Identity& identity) {
    return identity.*field == text ? text : "";
  });
}

Meaning revision_prefix(const std::string& text) {
  return of_either_identity("revision", "revision=" + text, [text](const Identity& identity) {
    const bool matches = identity.revision == text ||
                         (text.size() >= shortest_prefix && identity.revision.starts_with(text));
    return matches ? identity.revision : "";
  });
}

/// With an empty key, any label's value.
Meaning label_equals(const std::string& key, const std::string& value) {
  const std::string spelling = fmt::format("label.{}={}", key.empty() ? "KEY" : key, value);
  return of_either_identity("label", spelling, [key, value](const Identity& identity) {
    for (const auto& [name, text] : identity.labels) {
      if (text == value && (key.empty() || name == key)) return fmt::format("{}={}", name, text);
    }
    return std::string();
  });
}

/// The commit that `revision` names in each checkout that knows it.
Meaning git_revision(const std::string& kind, const std::string& spelling,
                     const std::string& revision, const std::vector<fs::path>& checkouts) {
  Strings hashes;
  for (const os::Repository& repository : repositories_in(checkouts)) {
    if (const auto commit = repository.find_commit(revision)) hashes.push_back(commit->hash);
  }
  return of_either_identity(kind, spelling, [hashes, revision](const Identity& identity) {
    const bool matches = identity.revision.size() >= shortest_prefix &&
                         std::ranges::any_of(hashes, [&](const std::string& hash) {
                           return hash.starts_with(identity.revision);
                         });
    return matches ? revision : "";
  });
}

Meaning tag(const std::string& text, const std::vector<fs::path>& checkouts) {
  return git_revision("tag", "tag=" + text, "refs/tags/" + text, checkouts);
}

Meaning batch(const std::string& id) {
  return {"batch", "batch=" + id, [id](const RunHeader& header) {
            return header.batch && header.batch->id == id ? id : "";
          }};
}

}  // namespace

std::vector<Meaning> meanings_of(const std::string& text, const std::vector<fs::path>& checkouts) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    // A branch that no run was made on, such as origin/main, stands for its commit.
    Meaning commit = git_revision("git revision", text, text, checkouts);
    commit.is_fallback = true;
    return {revision_prefix(text),
            field_equals("branch", &Identity::branch, text),
            tag(text, checkouts),
            field_equals("version", &Identity::version, text),
            label_equals("", text),
            batch(text),
            commit};
  }
  const std::string key = text.substr(0, equals);
  const std::string value = text.substr(equals + 1);
  std::vector<Meaning> meanings{label_equals(key, value)};
  if (key.starts_with("label.")) meanings.push_back(label_equals(key.substr(6), value));
  if (key == "revision") meanings.push_back(revision_prefix(value));
  if (key == "branch") meanings.push_back(field_equals(key, &Identity::branch, value));
  if (key == "version") meanings.push_back(field_equals(key, &Identity::version, value));
  if (key == "batch") meanings.push_back(batch(value));
  if (key == "tag") meanings.push_back(tag(value, checkouts));
  return meanings;
}

}  // namespace benched
