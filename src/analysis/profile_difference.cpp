#include "benched/analysis/profile_difference.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace benched {
namespace {

/// A profile by function, with each library function's cost on the project's that called it.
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
      if (owner + 1 == names.size()) {
        sum.calls += cost.calls;
      } else {
        in_libraries[names[owner]][names[owner + 1]] += cost.own;
      }
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return costs.contains(name); }
};

/// For each function that only `profile` has, the caller on both sides under which it costs most.
std::map<std::string, std::string> lone_functions(const Profile& profile, const FlatProfile& own,
                                                  const FlatProfile& other) {
  std::map<std::string, std::map<std::string, double>> callers;
  for (const auto& [names, cost] : profile.stacks) {
    std::string caller;
    for (const std::string& name : names) {
      if (!own.has(name)) continue;
      if (other.has(name)) {
        caller = name;
      } else {
        callers[name][caller] += cost.own;
      }
    }
  }
  std::map<std::string, std::string> lone;
  for (const auto& [name, costs] : callers)
    lone[name] =
        std::ranges::max_element(costs, {}, [](const auto& one) { return one.second; })->first;
  return lone;
}

std::string unqualified(const std::string& name) {
  const std::string brief = short_function_name(name);
  return brief.substr(brief.rfind(':') + 1);
}

/// By base's name. They have the same caller, and nearly the same name or cost.
std::map<std::string, std::string> find_renames(const Profile& base, const Profile& head) {
  const FlatProfile before(base);
  const FlatProfile after(head);
  std::multimap<double, std::pair<std::string, std::string>> candidates;
  const auto added = lone_functions(head, after, before);
  for (const auto& [old_name, old_caller] : lone_functions(base, before, after)) {
    for (const auto& [name, caller] : added) {
      const double distance =
          std::abs(std::log((after.costs.at(name).own + 1) / (before.costs.at(old_name).own + 1)));
      const bool is_namesake = unqualified(name) == unqualified(old_name);
      if (caller == old_caller && (is_namesake || distance < std::log(caller.empty() ? 1.05 : 2)))
        candidates.emplace(is_namesake ? -1 / (1 + distance) : distance, std::pair(old_name, name));
    }
  }
  std::map<std::string, std::string> renames;
  std::set<std::string> taken;
  for (const auto& [distance, names] : candidates) {
    if (!renames.contains(names.first) && taken.insert(names.second).second) renames.insert(names);
  }
  return renames;
}

void rename(Profile& profile, const std::map<std::string, std::string>& renames) {
  for (const auto& [from, to] : renames) profile.functions[to] = profile.functions.at(from);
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

/// A function that one side has inlined gets the cost that its caller has more of there.
void account_for_inlining(FunctionChanges& changes, const std::map<std::string, std::string>& lone,
                          bool is_in_head) {
  const auto with = is_in_head ? &FunctionChange::head : &FunctionChange::base;
  const auto without = is_in_head ? &FunctionChange::base : &FunctionChange::head;
  std::map<std::string, double> outlined;
  for (const auto& [name, caller] : lone) outlined[caller] += (changes[name].*with).own;
  std::map<std::string, double> shares;
  for (const auto& [caller, cost] : outlined) {
    if (!caller.empty() && cost > 0)
      shares[caller] =
          std::min(((changes[caller].*without).own - (changes[caller].*with).own) / cost, 1.0);
  }
  for (const auto& [name, caller] : lone) {
    FunctionChange& function = changes[name];
    constexpr double least_share = 0.05;
    if (shares[caller] < least_share) {
      remark(function, is_in_head ? "only in head" : "only in base");
      continue;
    }
    const double moved = shares[caller] * (function.*with).own;
    (function.*without).own = (function.*without).inclusive = moved;
    (changes[caller].*without).own -= moved;
    remark(function, fmt::format("{} inlined in {}", is_in_head ? "was" : "is now",
                                 short_function_name(caller)));
  }
}

/// Names the library function that holds most of the change.
void remark_on_libraries(FunctionChange& function, std::map<std::string, double> head,
                         const std::map<std::string, double>& base) {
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

}  // namespace

ProfileDifference compare_profiles(Profile base, Profile head) {
  const std::map<std::string, std::string> renames = find_renames(base, head);
  rename(base, renames);
  FlatProfile before(base);
  FlatProfile after(head);
  FunctionChanges changes;
  for (const auto& [name, cost] : before.costs) changes[name].base = cost;
  for (const auto& [name, cost] : after.costs) changes[name].head = cost;
  for (const auto& [from, to] : renames)
    remark(changes[to],
           "seems renamed from " + (short_function_name(from) == short_function_name(to)
                                        ? from
                                        : short_function_name(from)));
  if (!base.stacks.empty()) {
    account_for_inlining(changes, lone_functions(head, after, before), true);
    account_for_inlining(changes, lone_functions(base, before, after), false);
  }
  std::vector<FunctionChange> functions;
  for (auto& [name, function] : changes) {
    function.name = name;
    function.place = costliest_place((after.has(name) ? head : base).functions.at(name));
    if (before.has(name) && after.has(name) &&
        base.functions.at(name).is_cloned != head.functions.at(name).is_cloned)
      remark(function, "the compiler cloned it on one side");
    remark_on_libraries(function, after.in_libraries[name], before.in_libraries[name]);
    functions.push_back(std::move(function));
  }
  std::ranges::stable_sort(functions, std::greater(), [](const FunctionChange& one) {
    return std::tuple(std::abs(one.change()), std::abs(one.head.inclusive - one.base.inclusive),
                      one.head.own);
  });
  return {std::move(functions), std::move(base), std::move(head)};
}

std::string short_function_name(const std::string& name) {
  if (name.starts_with('(')) return name;
  std::string brief;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (depth == 0 && name.compare(i, 8, "operator") == 0) {
      const std::size_t end = name.find('(', i + 9);
      return brief + name.substr(i, end - i);
    }
    if (name[i] == '<' || name[i] == '(') ++depth;
    if (depth == 0) brief += name[i];
    if ((name[i] == '>' || name[i] == ')') && depth > 0) --depth;
    // What follows the parameters is a qualifier, and what precedes the name is its type.
    if (depth > 0 || name[i] != ' ') continue;
    if (name.compare(i, 6, " const") == 0 || name.compare(i, 2, " &") == 0) {
      brief.pop_back();
      i = std::min(name.find_first_of(": ", i + 1), name.size()) - 1;
    } else {
      brief.clear();
    }
  }
  return brief.empty() ? name : brief;
}

}  // namespace benched
