#include "series_json.h"

#include <fmt/compile.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "benched/base/units.h"
#include "benched/model/json_values.h"

namespace benched {
namespace {

/// Neighbours mostly have the same power of ten, which is slow to work out.
class NumberWriter {
 public:
  explicit NumberWriter(Digits digits) : digits_(digits) {}

  void append(std::string& text, double value) {
    constexpr double largest_whole = 1e15;
    constexpr double least_scalable = 1e-300;
    std::array<char, 32> letters;
    char* end = letters.data();
    if (!std::isfinite(value)) {
      end = std::ranges::copy(std::string_view("null"), end).out;
    } else if (std::abs(value) < largest_whole &&
               value == static_cast<double>(static_cast<std::int64_t>(value))) {
      end = fmt::format_to(end, FMT_COMPILE("{}"), static_cast<std::int64_t>(value));
    } else if (digits_ == Digits::all || std::abs(value) >= largest_whole ||
               std::abs(value) < least_scalable) {
      end = fmt::format_to(end, FMT_COMPILE("{}"), value);
    } else {
      if (const double scaled = std::abs(value) * scale_; scaled < 1e5 || scaled >= 1e6) {
        exponent_ = static_cast<int>(std::floor(std::log10(std::abs(value)))) - 5;
        scale_ = std::pow(10, -exponent_);
      }
      end = fmt::format_to(end, FMT_COMPILE("{}e{}"), static_cast<int>(std::rint(value * scale_)),
                           exponent_);
    }
    text.append(letters.data(), end - letters.data());
  }

 private:
  Digits digits_;
  int exponent_ = 0;
  double scale_ = 0;
};

Json series_head(const Report& report, const Series& series, const std::vector<Point>& points) {
  Json head{{"context", series.context}, {"measure", series.measure}, {"unit", series.unit}};
  head["better"] = or_null(series.better);
  if (series.is_exact) head["exact"] = true;
  if (const auto fit = report.newest_fit(series)) {
    head["fit"] = {{"big_o", fit->big_o}, {"coefficient", fit->coefficient}, {"run", fit->run}};
    if (fit->rms) head["fit"]["rms"] = *fit->rms;
  }
  if (series.rechecks.empty()) return head;
  std::set<std::string_view> ids;
  for (const Point& point : points) ids.insert(report.runs[point.run].id);
  for (const Rechecked& one : series.rechecks) {
    if (!ids.contains(one.run)) continue;
    head["rechecks"].push_back({{"run", one.run},
                                {"against", one.against},
                                {"verdict", name_of(one.verdict)},
                                {"ratio", one.ratio},
                                {"low", one.low},
                                {"high", one.high}});
    if (one.is_from_repeats) head["rechecks"].back()["repeats"] = true;
  }
  return head;
}

}  // namespace

Json number_json(double value, Digits digits) {
  std::string text;
  NumberWriter(digits).append(text, value);
  return parse_json(text);
}

std::string series_json(const Report& report, const ReportBenchmark& benchmark,
                        const Series& series, std::size_t first, std::size_t end, Digits digits) {
  const std::vector<Point> points = series.points.between(first, end);
  std::string text = dump_json(series_head(report, series, points), Layout::one_line);
  text.pop_back();
  NumberWriter writer(series.points.size() > most_exact_points ? Digits::six : digits);
  const auto column = [&](const std::string& key, const auto& read) {
    text += fmt::format(",\"{}\":[", key);
    for (const Point& point : points) {
      if (&point != points.data()) text += ',';
      writer.append(text, static_cast<double>(std::invoke(read, point)));
    }
    text += ']';
  };
  column("runs", &Point::run);
  column("samples", &Point::samples);
  for (std::size_t i = 0; i < stored_statistics.size(); ++i) {
    const auto read = [&](const Point& point) { return point.statistics.at(i); };
    const auto is_other = [&](const Point& point) {
      return read(point) != point.statistics.front();
    };
    if (i == 0 || std::ranges::any_of(points, is_other))
      column(name_of(stored_statistics.at(i)), read);
  }
  for (const auto& [key, member] :
       {std::pair{"scatter", &Point::scatter}, {"low", &Point::low}, {"high", &Point::high}}) {
    if (std::ranges::any_of(points, [](double value) { return std::isfinite(value); }, member))
      column(key, member);
  }
  const auto work_in = [&](const Point& point) {
    const auto found = benchmark.work.find(point.run);
    return found != benchmark.work.end() ? found->second : 0;
  };
  if (!benchmark.work.empty() && is_timed(series.unit) && std::ranges::any_of(points, work_in))
    column("work", work_in);
  return text += '}';
}

}  // namespace benched
