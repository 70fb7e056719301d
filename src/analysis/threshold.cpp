#include "benched/analysis/threshold.h"

#include <cmath>

#include "benched/base/error.h"
#include "benched/base/units.h"

namespace benched {
namespace {

/// Far above the error of averaging millions of doubles, and far below any real difference.
constexpr double rounding = 1e-9;

}  // namespace

double Threshold::allowance(const Reading& base) const {
  if (is_relative()) return std::abs(base.value) * amount / 100;
  if (unit.empty()) return amount;
  const Quantity one = parse_quantity("1 " + base.unit).value_or(Quantity{});
  if (one.unit != unit) {
    throw input_error("the threshold '{}' does not fit {}, which {}; use %, or a plain number",
                      text, metric.name, base.unit.empty() ? "has no unit" : "is in " + base.unit);
  }
  return amount / one.value;
}

bool Threshold::is_exceeded(const Reading& base, double change) const {
  const double allowed = allowance(base);
  // Large counts are exact, and a change of one in them is real.
  const bool is_count = base.value == std::round(base.value) && change == std::round(change);
  return change > allowed + rounding * std::max(allowed, is_count ? 0 : std::abs(base.value));
}

Threshold parse_threshold(const std::string& text, const Metric& usual,
                          const MeasureCatalog& catalog) {
  const std::size_t colon = text.rfind(':');
  std::string number = trim(text.substr(colon + 1));
  if (number.starts_with('+')) number.erase(0, 1);
  const auto quantity = parse_quantity(number);
  if (!quantity || quantity->value < 0 || quantity->unit.find_first_of(",.") == 0) {
    throw input_error(
        "'{}' is not a threshold; write [METRIC:]NUMBER and then % or a unit, as in "
        "median:10%, median:2.5ms or peak_memory:10MiB",
        text);
  }
  return {trim(text),
          colon == std::string::npos ? usual : parse_metric(text.substr(0, colon), catalog),
          quantity->value, quantity->unit};
}

}  // namespace benched
