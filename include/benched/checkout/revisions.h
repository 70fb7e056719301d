#pragma once

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/os/git.h"
#include "benched/os/process.h"

/// Turns the words that users type into commits, for every command that takes a revision. They are
/// the subject's: with `[subject] path`, that of the other repository.
namespace benched {

class Revisions {
 public:
  explicit Revisions(const Config& config) : Revisions(config.folder_of(config.subject)) {}
  /// Those of the repository that `folder` lies in.
  explicit Revisions(fs::path folder) : folder_(std::move(folder)) {}

  /// From now on, what the clone lacks is fetched from origin.
  void allow_fetch(os::Launcher& launcher, Sink& sink);

  [[nodiscard]] bool has_repository() const { return os::checkout_root(folder_).has_value(); }
  /// "here", or "in FOLDER", for a message.
  [[nodiscard]] std::string place() const;
  /// Throws when there is none.
  const os::Repository& repository();
  /// Whether the suite, or the subject, is the code that these revisions are of.
  [[nodiscard]] bool are_of(const IdentityConfig& identity, const Config& config) const;

  /// Here or as origin's. Nothing without a repository.
  std::optional<os::Commit> find(const std::string& text);
  /// The same, but it throws when there is none.
  os::Commit commit(const std::string& text);
  bool is_branch(const std::string& text);
  /// Nothing when the clone holds no history that the two have in common.
  std::optional<std::string> merge_base(const std::string& one, const std::string& other);
  /// Gets all of a shallow clone's history, if fetching is allowed. Returns whether it did.
  bool deepen();

 private:
  void fetch_from_origin(Strings arguments);
  std::optional<os::Commit> fetch(const std::string& text);

  fs::path folder_;
  std::optional<os::Repository> repository_;
  /// Null unless fetching is allowed.
  os::Launcher* launcher_ = nullptr;
  Sink* sink_ = nullptr;
};

}  // namespace benched
