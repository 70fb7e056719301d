#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "benched/base/sink.h"
#include "benched/model/measurement.h"

/// Google Benchmark's names: `base/arguments.../modifiers...`. The base is free text, so splitting
/// one is a guess. Identity never rests on it: the id holds the whole name.
namespace benched {

struct BenchmarkName {
  std::string family;
  Parameters parameters;
  /// Such as "iterations:10" and "real_time", from left to right.
  Strings modifiers;
  /// Parameter names that occurred again, and got a suffix.
  Strings repeated;
};

/// `threads` is the result's field, which tells the modifier from an argument of that name.
BenchmarkName parse_benchmark_name(const std::string& name, std::optional<std::int64_t> threads);

/// "/8/rows:2/algo=fast"
std::string spell_parameters(const Parameters& parameters);

/// `name` as it would be had its parameters been called as in `renamed`.
std::string respell_parameters(const std::string& name, const Parameters& parameters,
                               const Parameters& renamed);

/// Hands out `name`, then `name#2`, `name#3`... in constant time each.
class UniqueNames {
 public:
  std::string next(const std::string& name);

 private:
  /// With the last number that was tried after each.
  std::unordered_map<std::string, int> taken_;
};

/// Makes the measurements of one executable, giving a repeated name a suffix and a warning.
class MeasurementNamer {
 public:
  MeasurementNamer(std::string group, Sink& sink) : group_(std::move(group)), sink_(&sink) {}

  Measurement next(const std::string& name, std::optional<std::int64_t> threads);

 private:
  std::string group_;
  Sink* sink_;
  UniqueNames ids_;
};

/// `name`, or else the first of `name#2`, `name#3`... that is not `taken`.
std::string with_free_suffix(const std::string& name, const auto& taken) {
  std::string candidate = name;
  for (int number = 2; taken(candidate); ++number) candidate = name + "#" + std::to_string(number);
  return candidate;
}

}  // namespace benched
