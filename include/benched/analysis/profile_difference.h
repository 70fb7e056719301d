#pragma once

#include <array>
#include <span>

#include "benched/model/cause.h"
#include "benched/model/profile.h"

/// Finds the functions in which two profiles of one benchmark differ.
namespace benched {

/// Base's and head's. With an empty base, a difference is a plain profile of head.
using ProfilePair = std::array<Profile, 2>;

struct ProfileDifference {
  /// Those that are blamed first, and then the largest changes.
  std::vector<FunctionChange> functions;
  /// Base has head's names for what was renamed.
  Profile base;
  Profile head;

  [[nodiscard]] double change() const { return head.total() - base.total(); }
};

struct ProfiledBenchmark {
  /// After aliases.
  std::string id;
  bool has_base = false;
  /// In seconds and in instructions, or else why not.
  std::optional<ProfileDifference> timed;
  std::optional<ProfileDifference> counted;
  std::string why_untimed;
  std::string why_uncounted;
};

ProfileDifference compare_counts(ProfilePair profiles);

/// With fewer, no function is blamed.
inline constexpr std::size_t fewest_stretches = 5;

/// Each stretch has the profiles of both sides from about the same time. How much the stretches
/// disagree on a function's change is its noise.
ProfileDifference compare_times(std::span<const ProfilePair> stretches);

ProfilePair mean_of(std::span<const ProfilePair> stretches);

/// The name that profiles know it by.
std::string key_of(const FunctionChange& function);

}  // namespace benched
