// Subtracting two profiles function by function goes wrong when the same work has moved to another
// name. So three things are put right first:
//
// A library function's cost goes to the project's function that called it, which is the one that a
// user can change. A function that only base has is taken as renamed if head has a new one with the
// same caller, and a like name or cost. And a function that one side has inlined gets its cost back
// from its caller on that side. The last two are guesses, so the result remarks on them.
//
// Counts are then compared as they are. Sampled times are noisy, so each function's change gets
// Student's interval over the stretches, and is blamed only if that excludes zero. This assumes
// that the stretches are independent, and their changes roughly normal.
#include "benched/analysis/profile_difference.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "benched/stats/noise.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

/// The chance that any function is blamed where nothing has changed.
constexpr double false_blame = 0.01;
/// Shares of the total time. A change below `least_blamed` is not blamed, however certain. A
/// function below `least_one_sided` is not taken to be absent from the other side, where it may
/// have had no sample by chance.
constexpr double least_blamed = 0.003;
constexpr double least_one_sided = 0.02;

/// A profile by function. A library function's cost goes to the project's function that called it.
struct FlatProfile {
  std::map<std::string, FunctionCost> costs;
  /// For each function, its cost in each library function that it calls itself.
  std::map<std::string, std::map<std::string, double>> in_libraries;

  explicit FlatProfile(const Profile& profile) {
    for (const auto& [names, cost] : profile.stacks) {
      std::set<std::string> own;
      std::size_t owner = names.size() - 1;
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (profile.functions.at(names[i]).is_library) continue;
        own.insert(names[i]);
        owner = i;
      }
      own.insert(names[owner]);
      for (const std::string& name : own) costs[name].inclusive += cost.own;
      FunctionCost& sum = costs[names[owner]];
      sum.own += cost.own;
      sum.allocations += cost.allocations;
      if (names.back() == waiting_name) sum.waiting += cost.own;
      if (owner + 1 == names.size()) {
        sum.calls += cost.calls;
      } else if (names[owner + 1] != waiting_name) {
        in_libraries[names[owner]][names[owner + 1]] += cost.own;
      }
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return costs.contains(name); }
};

/// For each function that `is_chosen`, its nearest caller that is not chosen. Among several, the
/// one under which it costs most.
NameMap callers_of(const Profile& profile, const FlatProfile& own, const auto& is_chosen) {
  std::map<std::string, std::map<std::string, double>> callers;
  for (const auto& [names, cost] : profile.stacks) {
    std::string caller;
    for (const std::string& name : names) {
      if (!own.has(name)) continue;
      if (is_chosen(name)) {
        callers[name][caller] += cost.own;
      } else {
        caller = name;
      }
    }
  }
  NameMap costliest;
  for (const auto& [name, costs] : callers)
    costliest[name] =
        std::ranges::max_element(costs, {}, [](const auto& one) { return one.second; })->first;
  return costliest;
}

/// The functions that only `profile` has, each with its caller.
NameMap one_sided_functions(const Profile& profile, const FlatProfile& own,
                            const FlatProfile& other, double least_share) {
  NameMap one_sided =
      callers_of(profile, own, [&](const std::string& name) { return !other.has(name); });
  const double least = least_share * profile.total();
  std::erase_if(one_sided,
                [&](const auto& one) { return own.costs.at(one.first).inclusive < least; });
  return one_sided;
}

std::string unqualified(const std::string& name) {
  const std::string brief = short_function_name(name);
  return brief.substr(brief.rfind(':') + 1);
}

/// Maps base's names to head's. A function seems renamed if a new one has the same caller, and the
/// same unqualified name or a similar cost.
NameMap find_renames(const Profile& base, const Profile& head, double least_share) {
  const FlatProfile before(base);
  const FlatProfile after(head);
  std::multimap<double, std::pair<std::string, std::string>> candidates;
  const auto added = one_sided_functions(head, after, before, least_share);
  const double cost_floor = 1e-4 * head.total();
  for (const auto& [old_name, old_caller] : one_sided_functions(base, before, after, least_share)) {
    for (const auto& [name, caller] : added) {
      const double distance = std::abs(std::log((after.costs.at(name).own + cost_floor) /
                                                (before.costs.at(old_name).own + cost_floor)));
      const bool is_namesake = unqualified(name) == unqualified(old_name);
      if (caller == old_caller && (is_namesake || distance < std::log(caller.empty() ? 1.05 : 2)))
        candidates.emplace(is_namesake ? -1 / (1 + distance) : distance, std::pair(old_name, name));
    }
  }
  NameMap renames;
  std::set<std::string> taken;
  for (const auto& [distance, names] : candidates) {
    if (!renames.contains(names.first) && taken.insert(names.second).second) renames.insert(names);
  }
  return renames;
}

void rename(Profile& profile, const NameMap& renames) {
  for (const auto& [from, to] : renames) {
    if (profile.functions.contains(from)) profile.functions[to] = profile.functions.at(from);
  }
  for (const auto& [names, cost] : std::exchange(profile.stacks, {})) {
    Strings renamed = names;
    for (std::string& name : renamed) name = renames.contains(name) ? renames.at(name) : name;
    profile.stacks[renamed] = cost;
  }
}

using FunctionChanges = std::map<std::string, FunctionChange>;

void remark(FunctionChange& function, const std::string& text) {
  function.remark = join_known({function.remark, text}, "; ");
}

/// Which function of one side is which of the other, as the whole profiles tell.
struct Correspondence {
  NameMap renames;
  /// For each side, its functions that the other has inlined, and their callers.
  std::array<NameMap, 2> inlined;
  /// For each side, the functions that the other really lacks, and their callers.
  std::array<NameMap, 2> one_sided;
};

constexpr std::array side_costs{&FunctionChange::base, &FunctionChange::head};

FunctionChanges costs_of(const FlatProfile& base, const FlatProfile& head) {
  FunctionChanges changes;
  for (const auto& [name, cost] : base.costs) changes[name].base = cost;
  for (const auto& [name, cost] : head.costs) changes[name].head = cost;
  return changes;
}

/// For each caller of `callees`, which only `side` calls: the share of their cost that shows up in
/// the caller's own cost on the other side. A share near 1 means that they are inlined there.
std::map<std::string, double> inlined_shares(FunctionChanges& changes, const NameMap& callees,
                                             std::size_t side) {
  std::map<std::string, double> shares;
  for (const auto& [name, caller] : callees)
    shares[caller] += (changes[name].*side_costs.at(side)).own;
  for (auto& [caller, share] : shares) {
    if (caller.empty() || share == 0) {
      share = 0;
      continue;
    }
    const double gain = (side == 0 ? 1 : -1) * changes[caller].change();
    share = std::min(gain / share, 1.0);
  }
  return shares;
}

/// Also renames base's functions in `profiles` to head's names.
Correspondence find_correspondence(ProfilePair& profiles, double least_share) {
  Correspondence found{find_renames(profiles[0], profiles[1], least_share)};
  rename(profiles[0], found.renames);
  if (profiles[0].stacks.empty()) return found;
  const std::array flat{FlatProfile(profiles[0]), FlatProfile(profiles[1])};
  FunctionChanges changes = costs_of(flat[0], flat[1]);
  for (const std::size_t side : {0, 1}) {
    const NameMap one_sided =
        one_sided_functions(profiles.at(side), flat.at(side), flat.at(1 - side), least_share);
    const std::map<std::string, double> shares = inlined_shares(changes, one_sided, side);
    constexpr double least_inlined = 0.05;
    for (const auto& [name, caller] : one_sided)
      (shares.at(caller) < least_inlined ? found.one_sided : found.inlined).at(side)[name] = caller;
    // Where debug information says that a function is inlined, no guess is needed.
    NameMap known = callers_of(profiles.at(side), flat.at(side), [&](const std::string& name) {
      return flat.at(1 - side).has(name) && !profiles.at(side).functions.at(name).is_inlined &&
             profiles.at(1 - side).functions.at(name).is_inlined;
    });
    std::erase_if(known, [](const auto& one) { return one.second.empty(); });
    found.inlined.at(side).merge(known);
  }
  return found;
}

/// On a side that has inlined a function, its cost is mixed up with its caller's. So the caller is
/// taken to cost the same on both sides, as far as the function's cost can account for the
/// difference.
FunctionChanges changes_between(const FlatProfile& base, const FlatProfile& head,
                                const Correspondence& correspondence) {
  FunctionChanges changes = costs_of(base, head);
  for (const std::size_t side : {1, 0}) {
    const NameMap& inlined = correspondence.inlined.at(side);
    const std::map<std::string, double> shares = inlined_shares(changes, inlined, side);
    for (const auto& [name, caller] : inlined) {
      FunctionCost& other = changes[name].*side_costs.at(1 - side);
      const double moved =
          std::max(shares.at(caller) * (changes[name].*side_costs.at(side)).own, -other.own);
      other.own += moved;
      other.inclusive += moved;
      (changes[caller].*side_costs.at(1 - side)).own -= moved;
    }
  }
  return changes;
}

void remark_on_correspondence(FunctionChanges& changes, const Correspondence& correspondence) {
  for (const auto& [from, to] : correspondence.renames) {
    const std::string old_name = without_file(from);
    // Debug information may name an inlined function without its parameters.
    if (old_name == without_file(to) || old_name == unqualified(to) ||
        without_file(to) == unqualified(from))
      continue;
    const bool is_overload = short_function_name(from) == short_function_name(to);
    remark(changes[to],
           "seems renamed from " + (is_overload ? old_name : short_function_name(from)));
  }
  for (const std::size_t side : {0, 1}) {
    for (const auto& [name, caller] : correspondence.one_sided.at(side))
      remark(changes[name], side == 1 ? "only in head" : "only in base");
    for (const auto& [name, caller] : correspondence.inlined.at(side)) {
      remark(changes[name], fmt::format("{} inlined in {}", side == 1 ? "was" : "is now",
                                        short_function_name(caller)));
    }
  }
}

/// Names the library function that holds most of the change.
void remark_on_libraries(FunctionChange& function, std::map<std::string, double> head,
                         const std::map<std::string, double>& base) {
  if (function.change() != 0 &&
      (function.head.waiting - function.base.waiting) / function.change() > 0.5)
    remark(function, "waiting");
  for (const auto& [name, cost] : base) head[name] -= cost;
  for (const auto& [name, change] : head) {
    if (function.change() == 0 || change / function.change() <= 0.5) continue;
    remark(function, "mostly in " + short_function_name(name));
    return;
  }
}

std::string costliest_place(const Function& function) {
  if (function.lines.empty()) return function.file;
  const auto line =
      std::ranges::max_element(function.lines, {}, [](const auto& one) { return one.second; });
  return fmt::format("{}:{}", function.file, line->first);
}

ProfileDifference describe(ProfilePair profiles, const Correspondence& correspondence) {
  auto& [base, head] = profiles;
  FlatProfile before(base);
  FlatProfile after(head);
  FunctionChanges changes = changes_between(before, after, correspondence);
  remark_on_correspondence(changes, correspondence);
  std::vector<FunctionChange> functions;
  for (auto& [key, function] : changes) {
    function.name = without_file(key);
    function.local_to = key.substr(std::min(function.name.size() + 1, key.size()));
    function.place = costliest_place((after.has(key) ? head : base).functions.at(key));
    if (before.has(key) && after.has(key) &&
        base.functions.at(key).is_cloned != head.functions.at(key).is_cloned)
      remark(function, "the compiler cloned it on one side");
    remark_on_libraries(function, after.in_libraries[key], before.in_libraries[key]);
    functions.push_back(std::move(function));
  }
  std::ranges::stable_sort(functions, std::greater(), [](const FunctionChange& one) {
    return std::tuple(std::abs(one.change()), std::abs(one.head.inclusive - one.base.inclusive),
                      one.head.own);
  });
  return {std::move(functions), std::move(base), std::move(head), correspondence.renames};
}

/// Student's interval over the stretches. The functions that are large enough to be blamed share
/// the chance of a false blame.
void add_margins(ProfileDifference& difference, std::span<const ProfilePair> stretches,
                 const Correspondence& correspondence) {
  std::vector<FunctionChanges> each;
  for (ProfilePair stretch : stretches) {
    rename(stretch[0], correspondence.renames);
    each.push_back(
        changes_between(FlatProfile(stretch[0]), FlatProfile(stretch[1]), correspondence));
  }
  const double least = least_blamed * std::max(difference.base.total(), difference.head.total());
  const auto suspects = std::ranges::count_if(difference.functions, [&](const FunctionChange& one) {
    return std::max(one.base.own, one.head.own) >= least;
  });
  const auto count = static_cast<double>(each.size());
  const double margin_in_errors = stats::Noise{1, count - 1}.margin(
      false_blame / 2 / std::max(static_cast<double>(suspects), 1.0));
  for (FunctionChange& function : difference.functions) {
    std::vector<double> changes;
    changes.reserve(each.size());
    for (FunctionChanges& stretch : each) changes.push_back(stretch[key_of(function)].change());
    const double margin = margin_in_errors * stats::standard_deviation(changes) / std::sqrt(count);
    function.margin = margin;
    function.is_blamed = std::abs(function.change()) > std::max(margin, least);
  }
}

}  // namespace

std::string key_of(const FunctionChange& function) {
  return function.local_to.empty() ? function.name : function.name + file_mark + function.local_to;
}

ProfilePair mean_of(std::span<const ProfilePair> stretches) {
  ProfilePair mean;
  for (const ProfilePair& stretch : stretches) {
    for (const std::size_t side : {0, 1})
      mean.at(side).add(stretch.at(side), 1 / static_cast<double>(stretches.size()));
  }
  return mean;
}

ProfileDifference compare_counts(ProfilePair profiles) {
  const Correspondence correspondence = find_correspondence(profiles, 0);
  return describe(std::move(profiles), correspondence);
}

ProfileDifference compare_times(std::span<const ProfilePair> stretches, NameMap counted_renames) {
  ProfilePair mean = mean_of(stretches);
  // Samples may miss a function, or find it inlined on the side where the counts lack it.
  const auto is_only_in = [&](std::size_t side, const std::string& name) {
    return mean.at(side).functions.contains(name) && !mean.at(1 - side).functions.contains(name);
  };
  std::erase_if(counted_renames, [&](const auto& one) {
    return !is_only_in(0, one.first) || !is_only_in(1, one.second);
  });
  rename(mean[0], counted_renames);
  Correspondence correspondence = find_correspondence(mean, least_one_sided);
  correspondence.renames.merge(counted_renames);
  ProfileDifference difference = describe(std::move(mean), correspondence);
  if (difference.base.stacks.empty() || stretches.size() < fewest_stretches) return difference;
  add_margins(difference, stretches, correspondence);
  const double direction = difference.change() < 0 ? -1 : 1;
  std::ranges::stable_sort(difference.functions, std::greater(), [&](const FunctionChange& one) {
    // When one thread works longer, another often waits that much longer. The cause is in the work,
    // so waiting counts only half.
    const double weight = one.change() - (one.head.waiting - one.base.waiting) / 2;
    return std::pair(one.is_blamed, one.is_blamed ? direction * weight : 0);
  });
  return difference;
}

}  // namespace benched
