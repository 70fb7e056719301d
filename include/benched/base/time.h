#pragma once

#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

/// Dates as they are stored and shown, always in UTC, and a stopwatch.
namespace benched {

using Timestamp = std::chrono::sys_time<std::chrono::microseconds>;

Timestamp now();

/// "2026-01-05T10:00:00.000000Z"
std::string format_timestamp(Timestamp time);

/// "2026-01-05 10:00", in UTC
std::string format_minute(Timestamp time);

/// ISO 8601: a date, then optionally a time and a zone. Without a zone it is UTC.
std::optional<Timestamp> parse_timestamp(std::string_view text);

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A moment by which work is to end, or none.
class Deadline {
 public:
  Deadline() = default;
  /// From now on.
  explicit Deadline(std::optional<double> seconds) : seconds_(seconds.value_or(INFINITY)) {}

  [[nodiscard]] double seconds_left() const { return seconds_ - stopwatch_.seconds(); }
  [[nodiscard]] bool has_passed() const { return seconds_left() <= 0; }

 private:
  Stopwatch stopwatch_;
  double seconds_ = INFINITY;
};

}  // namespace benched
