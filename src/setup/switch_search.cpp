// A switch often shows only once another is on, so each step looks at the cache that the last one
// left, and turns the likeliest switch that is new. A step that fails gets a second chance with the
// system's packages in place of downloads, or without the tests and what they need.
#include "switch_search.h"

#include "cmake_presets.h"

namespace benched {
namespace {

constexpr std::size_t most_switches = 16;

enum class Likelihood { none, other_programs, tests, developers, mentions_benchmarks, benchmarks };

bool has_word(const std::string& name, const std::string& words) {
  return matches_regex(fmt::format("(^|[-_])({})([-_]|$)", words), to_upper(name));
}

bool ends_in(const std::string& name, const std::string& words) {
  return matches_regex(fmt::format("(^|[-_])({})(_ENABLED?)?$", words), to_upper(name));
}

constexpr const char* benchmark_words = "[A-Z]*BENCH[A-Z]*|PERF(ORMANCE)?_?(TESTS?)?";
constexpr const char* test_words = "(UNIT)?TEST(S|ING)?";
constexpr const char* sourcing_words =
    "SYSTEM|EXTERNAL|INSTALLED|LOCAL|FIND|FETCH|DOWNLOAD|BUNDLED|INSTALL|RUN";

bool is_negated(const std::string& name) { return has_word(name, "DISABLE|SKIP|NO|WITHOUT"); }

/// Nothing for what is no switch. A negated one counts as on while it is off.
std::optional<bool> is_on(const std::string& name, const CacheEntry& entry) {
  if (entry.type == "INTERNAL" || name.starts_with("CMAKE_") || name.starts_with("FETCHCONTENT_"))
    return std::nullopt;
  const std::string value = plain_value(entry.value);
  if ((value != "ON" && value != "OFF") || (entry.type != "BOOL" && entry.value.empty()))
    return std::nullopt;
  return (value == "ON") != is_negated(name);
}

const char* value_for(const std::string& name, bool on) {
  return on != is_negated(name) ? "ON" : "OFF";
}

Likelihood likelihood_of(const std::string& name, const std::string& help) {
  if (has_word(name, sourcing_words) || names_instrumentation(name)) return Likelihood::none;
  if (ends_in(name, benchmark_words)) return Likelihood::benchmarks;
  // Such as the library's own BENCHMARK_ENABLE_LTO, and GoogleTest's gtest_build_tests.
  if (matches_regex("^(BENCHMARK|gtest|gmock)_", name)) return Likelihood::none;
  if (has_word(name, benchmark_words) || has_substring(to_lower(help), "benchmark"))
    return Likelihood::mentions_benchmarks;
  if (has_word(name, "DEV(EL(OPER|OPMENT)?)?|MAINTAINER|EXTRAS?|CONTRIB"))
    return Likelihood::developers;
  if (ends_in(name, test_words)) return Likelihood::tests;
  return ends_in(name, "TOOLS|APPS|PROGRAMS|EXAMPLES") ? Likelihood::other_programs
                                                       : Likelihood::none;
}

/// The switches that are off, the likeliest first. A project may also test a variable that it never
/// declares.
std::multimap<Likelihood, std::string, std::greater<>> switches_in(const Trial& trial) {
  std::multimap<Likelihood, std::string, std::greater<>> switches;
  for (const auto& [name, entry] : trial.cache) {
    if (is_on(name, entry) == false) switches.emplace(likelihood_of(name, entry.help), name);
  }
  for (const std::string& name : trial.conditions) {
    if (has_substring(name, "BENCH") && !trial.cache.contains(name) &&
        matches_regex("^[A-Za-z0-9_]+$", name) && turns_benchmarks_on(name))
      switches.emplace(Likelihood::mentions_benchmarks, name);
  }
  switches.erase(Likelihood::none);
  return switches;
}

Settings with_system_packages(const Trial& failed, Settings settings) {
  for (const auto& [name, entry] : failed.cache) {
    if (name == "FETCHCONTENT_BASE_DIR") settings["FETCHCONTENT_TRY_FIND_PACKAGE_MODE"] = "ALWAYS";
    if (is_on(name, entry) == false && has_word(name, "SYSTEM|EXTERNAL|INSTALLED|LOCAL|FIND") &&
        matches_regex("BENCH|GTEST|GOOGLE|DEP|PACKAGES|LIBS", to_upper(name)))
      settings[name] = value_for(name, true);
    if (is_on(name, entry) == true && has_word(name, "FETCH|DOWNLOAD|BUNDLED|USE_CPM"))
      settings[name] = value_for(name, false);
  }
  return settings;
}

Settings without_tests(const Trial& failed, Settings settings) {
  for (const auto& [name, entry] : failed.cache) {
    if (is_on(name, entry) == true && ends_in(name, test_words) && !ends_in(name, benchmark_words))
      settings.try_emplace(name, value_for(name, false));
  }
  return settings;
}

/// Where all fail, the trial as it was, but with the cause that lasted longest.
Trial mended(CMakeTrials& trials, Trial trial) {
  if (trial.failure.empty()) return trial;
  const Settings with_system = with_system_packages(trial, trial.settings);
  std::set<Settings> tried{trial.settings};
  for (const Settings& settings :
       {with_system, without_tests(trial, trial.settings), without_tests(trial, with_system)}) {
    if (!tried.insert(settings).second) continue;
    Trial other = trials.configure(settings);
    if (other.failure.empty()) return other;
    if (other.failure != trial.failure && settings == with_system)
      trial.failure += "; with the system's packages, " + other.failure;
  }
  return trial;
}

/// `last` is the switch that brought the last benchmarks, and so surely matters.
Trial without_needless(CMakeTrials& trials, Trial best, const Settings& given,
                       const std::string& last) {
  for (const auto& [name, value] : Settings(best.settings)) {
    if (name == last || given.contains(name)) continue;
    Settings fewer = best.settings;
    fewer.erase(name);
    if (Trial trial = trials.configure(fewer); trial.benchmarks.size() >= best.benchmarks.size())
      best = std::move(trial);
  }
  return best;
}

}  // namespace

bool turns_benchmarks_on(const std::string& option) {
  return likelihood_of(option, "") == Likelihood::benchmarks && !is_negated(option);
}

SwitchSearch search_switches(CMakeTrials& trials, const Trial& start) {
  SwitchSearch search;
  Trial current = mended(trials, start);
  std::optional<Trial> blocked;
  std::set<std::string> seen;
  std::string last;
  while (seen.size() < most_switches) {
    const auto switches = switches_in(current);
    const auto next =
        std::ranges::find_if(switches, [&](const auto& one) { return !seen.contains(one.second); });
    const bool wants_any = current.benchmarks.empty() && current.failure.empty();
    if (next == switches.end() || (!wants_any && next->first != Likelihood::benchmarks)) break;
    const std::string& name = next->second;
    seen.insert(name);
    Settings settings = current.settings;
    search.tried.push_back(fmt::format("{}={}", name, settings[name] = value_for(name, true)));
    Trial trial = mended(trials, trials.configure(settings));
    if (!trial.failure.empty()) {
      if (!blocked) blocked = trial;
    } else if (wants_any || trial.benchmarks.size() > current.benchmarks.size()) {
      current = std::move(trial);
      last = name;
    }
  }
  search.best = current.benchmarks.empty()
                    ? blocked.value_or(current.failure.empty() ? start : current)
                    : without_needless(trials, current, start.settings, last);
  if (!blocked && current.failure.empty()) search.best.failure.clear();
  return search;
}

}  // namespace benched
