#pragma once

#include "benched/base/error.h"
#include "benched/os/process.h"

/// The git program: for the network, for checkouts, and for what libgit2 cannot read.
namespace benched::os {

/// benched's own, without those that would point git at the user's index inside a hook.
Variables variables_without_git();

/// Starts git on one repository. It never asks for a password, and URLs in what it says lose their
/// credentials.
class Git {
 public:
  /// On the repository that git finds from `folder`, if any.
  Git(Launcher& launcher, fs::path folder);
  /// On exactly this one, whoever owns it. A bare one has no working tree.
  Git(Launcher& launcher, const fs::path& git_folder, const fs::path& working_tree);

  static bool is_installed() { return find_program("git").has_value(); }

  /// For these processes only, so that it is in no file and on no command line.
  Git& configure(const std::string& key, const std::string& value);
  /// Wherever a config has the address without its credentials, git uses this one.
  Git& log_in(const std::string& url);

  [[nodiscard]] Outcome attempt(const Strings& arguments, std::string_view input = {}) const;
  /// Throws `git_failed` unless it succeeds.
  void run(const Strings& arguments, std::string_view input = {}) const;
  /// The same, and gives what it printed.
  [[nodiscard]] std::string output(const Strings& arguments, std::string_view input = {}) const;
  /// That, split as `-z` has it.
  [[nodiscard]] Strings records(const Strings& arguments) const;
  /// What it printed, trimmed. Empty where it fails, which is how git says no.
  [[nodiscard]] std::string answer(const Strings& arguments) const;

  /// What each process starts from.
  Process setting{.variables = variables_without_git(), .output = Output::capture};

 private:
  Launcher* launcher_;
};

Error git_failed(const std::string& subcommand, const Outcome& outcome);

}  // namespace benched::os
