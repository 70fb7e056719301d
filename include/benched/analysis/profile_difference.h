#pragma once

#include <array>
#include <span>

#include "benched/model/cause.h"
#include "benched/model/profile.h"

/// Finds the functions in which two profiles of one benchmark differ.
namespace benched {

/// Base's and head's. With an empty base, a difference is a plain profile of head.
using ProfilePair = std::array<Profile, 2>;

using NameMap = std::map<std::string, std::string>;

struct ProfileDifference {
  /// Blamed functions come first, and then the largest changes.
  std::vector<FunctionChange> functions;
  /// In `base`, a function that was renamed has its name from head.
  Profile base;
  Profile head;
  /// From base's names to head's.
  NameMap renames;

  [[nodiscard]] double change() const { return head.total() - base.total(); }
};

struct ProfiledBenchmark {
  /// After aliases.
  std::string id;
  bool has_base = false;
  /// The profiles in seconds and in instructions. The texts below say why one is missing.
  std::optional<ProfileDifference> timed;
  std::optional<ProfileDifference> counted;
  std::string why_untimed;
  std::string why_uncounted;
};

ProfileDifference compare_counts(ProfilePair profiles);

/// With fewer stretches, the noise is too uncertain to blame any function.
inline constexpr std::size_t fewest_stretches = 5;

/// A *stretch* is a profile of each side from about the same time, such as one round. A function's
/// noise is how much its change differs between the stretches. Counts have no noise, so the renames
/// that they show come before any guess from the times.
ProfileDifference compare_times(std::span<const ProfilePair> stretches,
                                NameMap counted_renames = {});

ProfilePair mean_of(std::span<const ProfilePair> stretches);

/// The function's key in `Profile::functions`.
std::string key_of(const FunctionChange& function);

}  // namespace benched
