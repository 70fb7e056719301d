#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Reads and writes numbers with units, such as `5ms` and `10MiB`.
namespace benched {

/// A number in a stored unit: "s", "B", "B/s", or whatever else was written.
struct Quantity {
  double value = 0;
  std::string unit;
};

inline bool is_time(std::string_view unit) { return unit == "s"; }
/// A time or a rate: what a clock measures, and so what noise and code layout can change.
inline bool is_timed(std::string_view unit) { return is_time(unit) || unit.ends_with("/s"); }

/// Reads `5ms` as 0.005 s and `10MiB` as 10485760 B. An unknown unit is kept as written.
std::optional<Quantity> parse_quantity(std::string_view text);

/// A positive length of time in seconds, from `0.1`, `100ms`, `2s`, `5m` or `1h`.
double parse_duration(std::string_view text);

/// Three significant digits in the unit that reads best: "1.23 µs", "4.50 MiB", "2.00M items/s".
std::string format_quantity(double value, std::string_view unit);

/// "+3.1%" for 0.031
std::string format_change(double fraction);

/// "45s", "3m05s", "2h10m"
std::string format_duration(double seconds);

}  // namespace benched
