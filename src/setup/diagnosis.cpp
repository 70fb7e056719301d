#include <fmt/format.h>

#include "benched/base/units.h"
#include "benched/model/json_values.h"
#include "benched/render/table.h"
#include "benched/setup/doctor.h"

namespace benched {
namespace {

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

/// That of the noisiest workload.
std::optional<double> detectable(const Diagnosis& diagnosis) {
  double worst = 0;
  for (const Sensitivity& one : diagnosis.noise) {
    if (!one.detectable) return std::nullopt;
    worst = std::max(worst, *one.detectable);
  }
  return worst;
}

std::string conclusion(const Diagnosis& diagnosis) {
  const std::string budget = format_quantity(diagnosis.budget_seconds, "s");
  const auto least = detectable(diagnosis);
  if (!least)
    return fmt::format("{} gave too few rounds to detect anything; raise --budget.", budget);
  return fmt::format(
      "Here `ab` can detect a regression of about {}, 9 times in 10, with {} for each of {} "
      "benchmarks. Two separate runs may differ by {} or more with no change to the code.",
      percent(*least), budget, assumed_suite_size,
      percent(std::ranges::max(diagnosis.noise, {}, &Sensitivity::drift).drift));
}

}  // namespace

std::string render_diagnosis(const Diagnosis& diagnosis, const os::Terminal& terminal) {
  const Machine& machine = diagnosis.machine;
  Table noise({{"Workload"},
               {"One sample", Align::right},
               {"Drift", Align::right},
               {"ab detects", Align::right}});
  for (const Sensitivity& one : diagnosis.noise) {
    noise.add_row({{one.workload},
                   {"±" + percent(one.spread)},
                   {percent(one.drift)},
                   {one.detectable ? percent(*one.detectable) : ""}});
  }
  Table checks({{"Check"}, {"Status"}, {"Finding", Align::left, Squeeze::wrap}});
  std::string advice;
  for (const Check& check : diagnosis.checks) {
    constexpr std::array styles{Style::green, Style::yellow, Style::dim};
    checks.add_row({{check.name},
                    {name_of(check.status), styles.at(static_cast<std::size_t>(check.status))},
                    {check.finding}});
    if (!check.advice.empty()) advice += list_item(check.advice, terminal);
  }
  const std::string title = join_known(
      {machine.id, machine.cpu_model, count_of(machine.cores.value_or(0), "core")}, ", ");
  return paragraph(title, 0, Style::dim, terminal) + "\n" + noise.render(terminal) + "\n" +
         paragraph(conclusion(diagnosis), 0, Style::bold, terminal) + "\n" +
         checks.render(terminal) + (advice.empty() ? "" : "\nWhat would help:\n" + advice);
}

std::string render_diagnosis_json(const Diagnosis& diagnosis) {
  Json noise = Json::array();
  for (const Sensitivity& one : diagnosis.noise) {
    noise.push_back({{"workload", one.workload},
                     {"spread", one.spread},
                     {"drift", one.drift},
                     {"detectable", or_null(one.detectable)}});
  }
  Json checks = Json::array();
  for (const Check& check : diagnosis.checks) {
    checks.push_back({{"name", check.name},
                      {"status", name_of(check.status)},
                      {"finding", check.finding},
                      {"advice", text_or_null(check.advice)}});
  }
  return printed({{"machine", diagnosis.machine.id},
                  {"budget", diagnosis.budget_seconds},
                  {"detectable", or_null(detectable(diagnosis))},
                  {"noise", noise},
                  {"checks", checks}});
}

}  // namespace benched
