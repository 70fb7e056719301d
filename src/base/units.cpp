#include "benched/base/units.h"

#include <array>
#include <charconv>
#include <cmath>

#include "benched/base/error.h"
#include "benched/base/text.h"

namespace benched {
namespace {

struct Unit {
  std::string_view name;
  double factor;
  std::string_view stored;
};

constexpr double kibi = 1024;
constexpr auto known_units = std::to_array<Unit>({
    {"ps", 1e-12, "s"},
    {"ns", 1e-9, "s"},
    {"us", 1e-6, "s"},
    {"µs", 1e-6, "s"},
    {"μs", 1e-6, "s"},
    {"ms", 1e-3, "s"},
    {"m", 60, "s"},
    {"min", 60, "s"},
    {"h", 3600, "s"},
    {"d", 86400, "s"},
    {"w", 604800, "s"},
    {"kB", 1e3, "B"},
    {"KB", 1e3, "B"},
    {"MB", 1e6, "B"},
    {"GB", 1e9, "B"},
    {"KiB", kibi, "B"},
    {"MiB", kibi* kibi, "B"},
    {"GiB", kibi* kibi* kibi, "B"},
});

std::string three_digits(double value) {
  const double size = std::abs(value);
  if (size != 0 && (size < 0.001 || size >= 1e6)) return fmt::format("{:.2e}", value);
  if (size < 0.9995) return fmt::format("{:.3g}", value);
  if (size < 9.995) return fmt::format("{:.2f}", value);
  return fmt::format("{:.{}f}", value, size < 99.95 ? 1 : 0);
}

/// Divides by `step` until the value is short. Returns how many steps it took.
std::size_t scale_down(double& value, double step, std::size_t most) {
  std::size_t steps = 0;
  for (; std::abs(value) >= 999.5 && steps < most; ++steps) value /= step;
  return steps;
}

}  // namespace

std::optional<Quantity> parse_quantity(std::string_view text) {
  Quantity quantity;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), quantity.value);
  if (error != std::errc{} || !std::isfinite(quantity.value)) return std::nullopt;
  quantity.unit = trim(text.substr(end - text.data()));
  for (const Unit& unit : known_units) {
    if (quantity.unit == unit.name) {
      return Quantity{quantity.value * unit.factor, std::string(unit.stored)};
    }
    if (unit.stored == "B" && quantity.unit == fmt::format("{}/s", unit.name)) {
      return Quantity{quantity.value * unit.factor, "B/s"};
    }
  }
  return quantity;
}

double parse_duration(std::string_view text) {
  const auto quantity = parse_quantity(trim(text));
  if (!quantity || quantity->value <= 0 || !(quantity->unit.empty() || is_time(quantity->unit))) {
    throw input_error("'{}' is not a positive length of time, such as 0.5, 100ms, 2s or 5m", text);
  }
  return quantity->value;
}

std::string format_quantity(double value, std::string_view unit) {
  if (!std::isfinite(value)) return "n/a";
  if (is_time(unit)) {
    if (value == 0) return "0 s";
    constexpr std::array names{"ns", "µs", "ms", "s"};
    value *= 1e9;
    const std::size_t steps = scale_down(value, 1000, names.size() - 1);
    return fmt::format("{} {}", three_digits(value), names.at(steps));
  }
  const bool in_bytes = unit == "B" || unit == "B/s";
  const auto prefixes = in_bytes ? std::array{" ", " Ki", " Mi", " Gi", " Ti"}
                                 : std::array{" ", "k ", "M ", "G ", "T "};
  const std::size_t steps = scale_down(value, in_bytes ? kibi : 1000, prefixes.size() - 1);
  const bool is_count = steps == 0 && value == std::round(value);
  return trim(fmt::format("{}{}{}", is_count ? fmt::format("{:.0f}", value) : three_digits(value),
                          prefixes.at(steps), unit));
}

std::string format_change(double fraction) {
  if (!std::isfinite(fraction)) return "n/a";
  if (std::abs(fraction) < 0.0005) return "0.0%";
  return fmt::format("{:+.{}f}%", fraction * 100, std::abs(fraction) < 10 ? 1 : 0);
}

std::string format_duration(double seconds) {
  if (seconds < 1) return fmt::format("{:.2g}s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace benched
