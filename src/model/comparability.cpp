#include "benched/model/comparability.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <unordered_map>
#include <unordered_set>

#include "benched/model/fingerprint.h"

namespace benched {
namespace {

enum class Unknowns { differ, are_ignored };

Unknowns unknowns_between(const RunHeader& base, const RunHeader& head) {
  const bool imported = base.origin == Origin::imported || head.origin == Origin::imported;
  return imported ? Unknowns::are_ignored : Unknowns::differ;
}

Differences differences(std::string_view section, const Traits& base, const Traits& head,
                        Unknowns unknowns) {
  const auto shown = [](const Trait& trait) {
    return trait.value.empty() ? "unknown" : trait.value;
  };
  Differences found;
  for (std::size_t i = 0; i < base.size(); ++i) {
    if (base[i].value == head[i].value) continue;
    if (unknowns == Unknowns::are_ignored && (base[i].value.empty() || head[i].value.empty())) {
      continue;
    }
    found.push_back({fmt::format("{}.{}", section, base[i].field), shown(base[i]), shown(head[i])});
  }
  return found;
}

/// What one machine contributed to a run.
struct Part {
  std::int64_t shard;
  const Machine* machine;
  const Environment* environment;
};

std::vector<Part> parts_of(const RunHeader& run) {
  std::vector<Part> parts;
  parts.reserve(run.shards.size());
  for (const Shard& shard : run.shards)
    parts.push_back({shard.number, &shard.machine, &shard.environment});
  if (parts.empty())
    parts.push_back({run.batch ? run.batch->shard : 1, &run.machine, &run.environment});
  return parts;
}

}  // namespace

std::string describe(const Differences& differences) {
  Strings parts;
  for (const Difference& difference : differences) {
    parts.push_back(
        fmt::format("{}: {} against {}", difference.field, difference.base, difference.head));
  }
  return join(parts, "; ");
}

Differences subject_differences(const RunHeader& base, const RunHeader& head) {
  return differences("subject", {{"name", base.subject.name}}, {{"name", head.subject.name}},
                     unknowns_between(base, head));
}

Differences machine_differences(const RunHeader& base, const Machine& before, const RunHeader& head,
                                const Machine& after) {
  const Unknowns unknowns = unknowns_between(base, head);
  Differences found = differences("machine", traits_of(before), traits_of(after), unknowns);
  if (found.empty() && unknowns == Unknowns::differ && before.fingerprint != after.fingerprint)
    found.push_back({"machine.fingerprint", before.fingerprint, after.fingerprint});
  // Whoever gives two machines different names knows of a difference that the facts do not show.
  if (before.named && after.named && before.id != after.id)
    found.push_back({"machine.id", before.id, after.id});
  return found;
}

Differences toolchain_differences(const RunHeader& base, const Executable* before,
                                  const RunHeader& head, const Executable* after) {
  if (before == nullptr || after == nullptr) return {};
  Differences found = differences("environment", traits_of(*before), traits_of(*after),
                                  unknowns_between(base, head));
  if (!found.empty()) return found;
  const auto add = [&](const std::string& field, const std::string& was, const std::string& is) {
    if (was != is)
      found.push_back(
          {"environment." + field, was.empty() ? "none" : was, is.empty() ? "none" : is});
  };
  if (before->flags && after->flags && before->flags != after->flags)
    add("defines", join(own_defines(*before->flags), " "), join(own_defines(*after->flags), " "));
  for (const auto& [target, flags] : after->linked_flags) {
    if (const auto was = before->linked_flags.find(target); was != before->linked_flags.end())
      add("flags of " + target, was->second, flags);
  }
  return found;
}

bool are_comparable(const RunHeader& base, const RunHeader& head, Compared what) {
  const auto agree = [&](const Part& before, const Part& after) {
    if (base.shard_count() == head.shard_count() && before.shard != after.shard) return true;
    bool share_platform = false;
    for (const Executable& executable : after.environment->executables) {
      const Executable* counterpart = match_by_name(base, head)
                                          ? before.environment->executables.data()
                                          : before.environment->find(executable.name);
      if (!toolchain_differences(base, counterpart, head, &executable).empty()) return false;
      if (what != Compared::only_counts || counterpart == nullptr ||
          counterpart->count_platform.empty() || executable.count_platform.empty())
        continue;
      if (counterpart->count_platform != executable.count_platform) return false;
      share_platform = true;
    }
    return share_platform ||
           machine_differences(base, *before.machine, head, *after.machine).empty();
  };
  const std::vector<Part> earlier = parts_of(base);
  return subject_differences(base, head).empty() &&
         std::ranges::all_of(parts_of(head), [&](const Part& after) {
           return std::ranges::all_of(earlier, [&](const Part& one) { return agree(one, after); });
         });
}

bool have_same_sources(const Identity& one, const Identity& other) {
  if (one.source_digest.empty() || other.source_digest.empty())
    return !one.revision.empty() && one.revision == other.revision && one.dirty != true &&
           other.dirty != true;
  // Committing untracked files changes the first digest, and not the second.
  const auto widest = [](const Identity& code) {
    return code.digest_with_untracked.empty() ? code.source_digest : code.digest_with_untracked;
  };
  return one.source_digest == other.source_digest || widest(one) == widest(other) ||
         widest(one) == other.source_digest || one.source_digest == widest(other);
}

bool have_same_sources(const RunHeader& one, const RunHeader& other) {
  const auto agree = [](const Identity& before, const Identity& after) {
    const auto is_unknown = [](const Identity& code) {
      return code.revision.empty() && code.source_digest.empty();
    };
    return is_unknown(before) && is_unknown(after) ? before.version == after.version
                                                   : have_same_sources(before, after);
  };
  return agree(one.suite, other.suite) && agree(one.subject, other.subject) &&
         (have_same_sources(one.suite, other.suite) ||
          have_same_sources(one.subject, other.subject));
}

Measurement as_in_lone_executable(const Measurement& benchmark, const RunHeader& run) {
  Measurement moved{benchmark.id, benchmark.name, benchmark.family, benchmark.group,
                    benchmark.parameters};
  moved.executable = benchmark.executable;
  // A command is its own executable, and no other command stands in for it.
  if (run.environment.executables.size() != 1 || benchmark.group == command_group) return moved;
  moved.group = run.environment.executables.front().name;
  moved.id = moved.group + "::" + benchmark.local_id();
  return moved;
}

std::optional<std::size_t> work_of(const RunHeader& run, const Measurement& measurement) {
  if (measurement.inputs.empty() || measurement.inputs.contains(unknown_input)) return std::nullopt;
  const Executable* executable = run.executable_of(measurement);
  if (executable == nullptr || executable->sha256.empty()) return std::nullopt;
  return boost::hash_value(
      std::tie(measurement.name, measurement.inputs, executable->sha256, executable->libraries));
}

bool is_same_work(const RunHeader& base, const Measurement& before, const RunHeader& head,
                  const Measurement& after) {
  const auto work = work_of(base, before);
  return work && work == work_of(head, after) &&
         machine_differences(base, base.machine_of(before), head, head.machine_of(after)).empty();
}

bool are_different_suites(const RunHeader& base, const RunHeader& head) {
  const auto is_named_import = [](const RunHeader& side) {
    return side.origin == Origin::imported && !side.suite.name.empty();
  };
  return is_named_import(base) && is_named_import(head) && base.suite.name != head.suite.name;
}

bool match_by_name(const RunHeader& base, const RunHeader& head) {
  return base.environment.executables.size() == 1 && head.environment.executables.size() == 1 &&
         !are_different_suites(base, head);
}

std::vector<const Measurement*> counterparts(const Run& base, const Run& head) {
  std::vector<const Measurement*> found(head.measurements.size());
  std::unordered_set<const Measurement*> taken;
  const auto match_on = [&](const auto& key_of) {
    std::unordered_map<std::string, const Measurement*> open;
    for (const Measurement& before : base.measurements) {
      if (!taken.contains(&before)) open.emplace(key_of(before), &before);
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] != nullptr) continue;
      if (const auto match = open.extract(key_of(head.measurements[i]))) {
        found[i] = match.mapped();
        taken.insert(found[i]);
      }
    }
  };
  match_on([](const Measurement& one) { return one.id; });
  if (match_by_name(base.header, head.header)) {
    match_on([](const Measurement& one) { return one.local_id(); });
  }
  return found;
}

}  // namespace benched
