#pragma once

#include <string>

#include "benched/model/json.h"
#include "benched/trend/report.h"

/// Writes the bulk of a report, without building a JSON tree of it.
namespace benched {

/// Six halve a large report. A whole number keeps all of its digits.
enum class Digits { all, six };

Json number_json(double value, Digits digits);

/// Of the series' points in [first, end).
std::string series_json(const Report& report, const ReportBenchmark& benchmark,
                        const Series& series, std::size_t first, std::size_t end, Digits digits);

}  // namespace benched
