#include "phases.h"

#include "benched/base/error.h"
#include "benched/base/unicode.h"
#include "benched/render/experiment_summary.h"
#include "benched/stats/summary.h"

namespace benched {

Phases parse_phases(const std::string& text) {
  struct Start {
    double time;
    std::size_t line;
  };
  std::map<std::pair<std::string, std::string>, std::vector<Start>> open;
  Phases phases;
  std::size_t number = 0;
  for (const std::string& line :
       split_lines(valid_utf8(text.substr(text.starts_with("\uFEFF") ? 3 : 0)))) {
    ++number;
    Strings words = split(replace_all(trim(line), "\t", " "), ' ');
    std::erase(words, "");
    if (words.empty()) continue;
    // In some locales, a shell's clock has a decimal comma.
    const auto time = parse_number(replace_all(words.back(), ",", "."));
    if (words.size() < 4 || !time || (words[0] != "start" && words[0] != "end"))
      throw input_error("line {} is not 'start|end PHASE WORKER SECONDS': {}", number,
                        shorten(line, 80));
    const std::string phase = join({words.begin() + 1, words.end() - 2}, " ");
    std::vector<Start>& starts = open[{phase, words[words.size() - 2]}];
    if (words[0] == "start") {
      starts.push_back({*time, number});
      continue;
    }
    if (starts.empty() || *time < starts.back().time)
      throw input_error("line {} ends '{}' before that worker has started it", number, phase);
    phases[phase].push_back({starts.back().time, *time - starts.back().time});
    starts.pop_back();
  }
  for (const auto& [key, starts] : open) {
    if (!starts.empty())
      throw input_error("line {} starts '{}', which never ends", starts.front().line, key.first);
  }
  return phases;
}

void add_phase_measures(const Phases& phases, Measurement& result) {
  for (const auto& [phase, windows] : phases) {
    std::vector<double> seconds;
    for (const Window& window : windows) seconds.push_back(window.seconds);
    const std::array<double, phase_figures.size()> values{
        stats::mean(seconds), seconds.size() > 1 ? stats::standard_deviation(seconds) : 0,
        static_cast<double>(seconds.size()), std::ranges::max(seconds)};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string figure = phase_figures.at(i);
      summarize(result.measures[phase_measure(phase, figure)] = {
                    figure == "count" ? "" : "s", Better::lower, {values.at(i)}});
    }
  }
}

}  // namespace benched
