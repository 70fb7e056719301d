#include "benched/query/aliases.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "alias_rule.h"
#include "benched/base/error.h"
#include "benched/formats/benchmark_name.h"

namespace benched {
namespace {

using Renames = std::map<std::string, std::string>;

Error cycle_through(const Strings& names) {
  return input_error("the aliases form a cycle: {}", join(names, " -> "));
}

/// The last name in the chain that starts at `name`.
std::string follow(const Renames& renames, const std::string& name) {
  Strings chain{name};
  for (auto next = renames.find(name); next != renames.end(); next = renames.find(next->second)) {
    const bool is_cycle = contains(chain, next->second);
    chain.push_back(next->second);
    if (is_cycle) throw cycle_through(chain);
  }
  if (chain.back().empty()) throw input_error("the alias of '{}' is empty", name);
  return chain.back();
}

/// The one for the longest start of its name, and of those the one with the fewest wildcards.
std::optional<std::pair<AliasRule, AliasMatch>> best_match(const std::vector<AliasRule>& rules,
                                                           const Measurement& measurement) {
  std::optional<std::pair<AliasRule, AliasMatch>> best;
  const auto rank = [](const AliasRule& rule, const AliasMatch& match) {
    return std::tuple(match.rest.size(), std::ranges::count(rule.key, '*'),
                      !has_substring(rule.key, "::"));
  };
  for (const AliasRule& rule : rules) {
    const auto match = rule.match(measurement);
    if (match && (!best || rank(rule, *match) < rank(best->first, best->second)))
      best.emplace(rule, *match);
  }
  return best;
}

}  // namespace

struct Aliases::Rules {
  std::vector<AliasRule> forward;
  std::vector<AliasRule> backward;
  /// Runs are read on several threads, and repeat the same few ids.
  std::mutex mutex;
  std::map<std::string, Measurement> renamed;
  std::set<std::string> used_keys;
};

Aliases::Aliases(const Config& config)
    : names_(config.aliases),
      place_(config.place_of("aliases")),
      rules_(std::make_shared<Rules>()) {
  at_place(place_ + ".benchmarks", [&] {
    for (const auto& [from, to] : names_.benchmarks) {
      follow(names_.benchmarks, from);
      if (glob_match("*/\\**", to) && std::ranges::count(to, '*') > std::ranges::count(from, '*'))
        throw input_error("'{}' has a * that '{}' lacks", to, from);
      rules_->forward.push_back({from, to});
      rules_->backward.push_back({to, from});
    }
  });
  at_place(place_ + ".parameters", [&] {
    for (auto& [from, to] : names_.parameters) to = follow(config.aliases.parameters, from);
  });
}

void Aliases::apply(Measurement& measurement) const {
  at_place(place_, [&] {
    rename_benchmark(measurement);
    rename_parameters(measurement);
  });
}

void Aliases::rename_benchmark(Measurement& measurement) const {
  if (names_.benchmarks.empty()) return;
  const std::scoped_lock lock(rules_->mutex);
  const std::string key =
      join({measurement.id, measurement.group, measurement.family, measurement.executable}, "\n");
  auto known = rules_->renamed.find(key);
  if (known == rules_->renamed.end()) {
    Measurement names{measurement.id, measurement.name, measurement.family, measurement.group,
                      measurement.parameters};
    names.executable = measurement.executable;
    follow_rules(names);
    add_former_names(names);
    known = rules_->renamed.emplace(key, std::move(names)).first;
  }
  const Measurement& names = known->second;
  measurement.former_names = names.former_names;
  if (names.id == measurement.id) return;
  std::tie(measurement.id, measurement.name, measurement.family, measurement.group,
           measurement.parameters, measurement.executable) =
      std::tie(names.id, names.name, names.family, names.group, names.parameters, names.executable);
}

void Aliases::follow_rules(Measurement& measurement) const {
  Strings used;
  while (const auto found = best_match(rules_->forward, measurement)) {
    const std::string& key = found->first.key;
    const bool is_cycle = contains(used, key);
    if (is_cycle && used.back() == key) return;
    used.push_back(key);
    if (is_cycle) throw cycle_through(used);
    rules_->used_keys.insert(key);
    move_to(found->second, measurement);
  }
}

/// They go by the rules alone, so that a new run has the same ones as an old run.
void Aliases::add_former_names(Measurement& measurement) const {
  std::vector<Measurement> all{measurement};
  std::set<const AliasRule*> used;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const AliasRule& rule : rules_->backward) {
      const auto match = used.contains(&rule) ? std::nullopt : rule.match(all[i]);
      if (!match) continue;
      used.insert(&rule);
      Measurement former = all[i];
      move_to(*match, former);
      measurement.former_names.push_back({former.id, former.name, former.family, former.group});
      all.push_back(std::move(former));
    }
  }
}

void Aliases::warn_of_unused(Sink& sink, const std::vector<Measurement>& base) const {
  const std::scoped_lock lock(rules_->mutex);
  for (const AliasRule& rule : rules_->forward) {
    const auto has_new_name = [&](const Measurement& one) {
      return AliasRule{rule.target, rule.key}.match(one).has_value();
    };
    // The start of a chain may be older than base.
    const bool is_continued = names_.benchmarks.contains(rule.target) && !base.empty();
    if (!rules_->used_keys.contains(rule.key) && !is_continued &&
        std::ranges::none_of(base, has_new_name))
      sink.warn(
          fmt::format("{}.benchmarks: the alias of '{}' matches no benchmark; `benched export` "
                      "shows the stored ids",
                      place_, rule.key));
  }
}

void Aliases::rename_parameters(Measurement& measurement) const {
  Parameters renamed = measurement.parameters;
  std::set<std::string> keys;
  for (auto& [key, value] : renamed) {
    const auto found = names_.parameters.find(key);
    if (found != names_.parameters.end()) key = found->second;
    if (!keys.insert(key).second) {
      throw input_error("two parameters of {} would both be called '{}'", measurement.id, key);
    }
  }
  if (renamed == measurement.parameters) return;
  const std::string name = respell_parameters(measurement.name, measurement.parameters, renamed);
  const std::size_t at = measurement.id.rfind(measurement.name);
  if (at != std::string::npos) measurement.id.replace(at, measurement.name.size(), name);
  measurement.name = name;
  measurement.parameters = std::move(renamed);
}

}  // namespace benched
