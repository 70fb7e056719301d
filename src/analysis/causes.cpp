#include "benched/analysis/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benched/formats/symbols.h"

namespace benched {
namespace {

constexpr std::size_t most_functions = 3;
constexpr std::size_t most_lines = 5;

double sign_of(CostTrend trend) { return trend == CostTrend::rising ? 1 : -1; }

/// Head's cost minus base's, over the stacks that `is_of_kind` accepts.
double change_in(const ProfileDifference& difference, const auto& is_of_kind,
                 double StackCost::* figure = &StackCost::own) {
  double change = 0;
  for (const auto& [profile, sign] :
       {std::pair(&difference.base, -1), std::pair(&difference.head, 1)}) {
    for (const auto& [names, cost] : profile->stacks)
      change += is_of_kind(names) ? sign * cost.*figure : 0;
  }
  return change;
}

/// `explained` is the change in the functions that are blamed.
std::string kind_of_change(const ProfileDifference& timed,
                           const std::optional<ProfileDifference>& counted, double explained) {
  const bool is_slower = explained > 0;
  const auto waits = [](const Strings& stack) { return stack.back() == waiting_name; };
  if (change_in(timed, waits) / explained > 0.5) return is_slower ? "waiting" : "less waiting";

  const auto allocates = [](const Strings& stack) {
    return std::ranges::any_of(stack, is_allocator);
  };
  const auto anything = [](const Strings& /*stack*/) { return true; };
  if (change_in(timed, allocates) / explained > 1.0 / 3 &&
      (!counted || change_in(*counted, anything, &StackCost::allocations) / explained > 0))
    return is_slower ? "more allocations" : "fewer allocations";

  if (!counted) return is_slower ? "more time on the CPU" : "less time on the CPU";
  const double instructions = counted->change() / std::max(counted->base.total(), 1.0);
  const char* speed = is_slower ? "slower" : "faster";
  // So small a change in instructions cannot account for the change in time.
  if (std::abs(instructions) < std::min(0.1 * std::abs(explained) / timed.base.total(), 0.05))
    return fmt::format("the same instructions running {}", speed);
  const char* amount = instructions > 0 ? "more" : "fewer";
  return (instructions > 0) == is_slower
             ? fmt::format("{} instructions", amount)
             : fmt::format("{} instructions, running {}", amount, speed);
}

/// Lines are matched by their text, since an edit renumbers all lines below it.
std::vector<LineChange> lines_of(const Function& base, const Function& head) {
  const auto text_at = [](const Function& function, std::int64_t line) {
    return function.texts.contains(line) ? function.texts.at(line) : "";
  };
  const bool knows_base = std::ranges::all_of(
      base.own_lines, [&](const auto& line) { return !text_at(base, line.first).empty(); });
  std::vector<LineChange> lines;
  const auto line_for = [&](const Function& function, std::int64_t number) -> LineChange& {
    const std::string text = text_at(function, number);
    const auto found = std::ranges::find(lines, text, &LineChange::text);
    if (found != lines.end() && !text.empty()) return *found;
    return lines.emplace_back(LineChange{fmt::format("{}:{}", function.file, number), text});
  };
  for (const auto& [number, seconds] : head.own_lines) line_for(head, number).head += seconds;
  if (!knows_base || std::ranges::any_of(lines, &std::string::empty, &LineChange::text))
    return lines;
  for (LineChange& line : lines) line.base = 0;
  for (const auto& [number, seconds] : base.own_lines) {
    LineChange& line = line_for(base, number);
    line.base = line.base.value_or(0) + seconds;
  }
  return lines;
}

}  // namespace

std::optional<TimeCause> time_cause(const ProfileDifference& timed,
                                    const std::optional<ProfileDifference>& counted,
                                    CostTrend trend) {
  TimeCause cause;
  double explained = 0;
  for (const FunctionChange& function : timed.functions) {
    if (!function.is_blamed || sign_of(trend) * function.change() < 0) continue;
    explained += function.change();
    if (cause.functions.size() < most_functions) cause.functions.push_back(function);
  }
  if (cause.functions.empty()) return std::nullopt;
  cause.kind = kind_of_change(timed, counted, explained);
  return cause;
}

Cause count_cause(const ProfileDifference& counted, const std::optional<TimeCause>& by_time,
                  CostTrend trend) {
  Cause cause{std::max(counted.head.total(), 1.0) / std::max(counted.base.total(), 1.0)};
  // A few instructions in a million explain nothing.
  const double least = 0.001 * counted.base.total();
  const std::vector<FunctionChange> blamed = by_time.value_or(TimeCause()).functions;
  std::size_t changed = 0;
  for (const FunctionChange& function : counted.functions) {
    if ((sign_of(trend) * function.change() > least && changed++ < most_functions) ||
        std::ranges::count(blamed, key_of(function), key_of) > 0)
      cause.functions.push_back(function);
  }
  return cause;
}

bool is_mostly_explained(const ProfileDifference& timed) {
  double explained = 0;
  for (const FunctionChange& function : timed.functions) {
    if (function.is_blamed && function.change() * timed.change() > 0)
      explained += function.change();
  }
  return std::abs(explained) > 2.0 / 3 * std::abs(timed.change());
}

std::vector<FunctionFigures> side_by_side(const std::vector<FunctionChange>& timed,
                                          const std::vector<FunctionChange>& counted) {
  std::vector<FunctionFigures> all;
  std::map<std::string, std::size_t> places;
  const auto figures_of = [&](const FunctionChange& function) -> FunctionFigures& {
    const auto [entry, is_new] = places.try_emplace(key_of(function), all.size());
    return is_new ? all.emplace_back() : all[entry->second];
  };
  for (const FunctionChange& function : timed) {
    if (function.is_blamed) figures_of(function);
  }
  for (const FunctionChange& function : counted) figures_of(function).counts = function;
  for (const FunctionChange& function : timed) figures_of(function).time = function;
  return all;
}

std::vector<LineChange> changed_lines(const ProfileDifference& timed) {
  const bool is_plain = timed.base.stacks.empty();
  const auto size_of = [](const LineChange& line) {
    return std::abs(line.head - line.base.value_or(0));
  };
  const auto function_in = [](const Profile& profile, const std::string& key) {
    return profile.functions.contains(key) ? profile.functions.at(key) : Function();
  };
  std::vector<LineChange> all;
  for (const FunctionChange& function : timed.functions) {
    if (!is_plain && !function.is_blamed) continue;
    const std::string key = key_of(function);
    // Less than the noise of the whole function is no change of a line either.
    const double least = std::max(function.margin.value_or(0), 0.1 * std::abs(function.change()));
    for (LineChange& line : lines_of(function_in(timed.base, key), function_in(timed.head, key))) {
      if (is_plain) line.base.reset();
      if (size_of(line) >= least) all.push_back(std::move(line));
    }
  }
  std::ranges::stable_sort(all, std::greater(), size_of);
  all.resize(std::min(all.size(), most_lines));
  return all;
}

}  // namespace benched
