#include "benched/model/json_values.h"
#include "benched/render/explanation.h"
#include "benched/render/html.h"
#include "function_json.h"
#include "web_assets.h"

namespace benched {
namespace {

struct FlameNode {
  double base = 0;
  double head = 0;
  std::map<std::string, FlameNode> callees;
};

Json flame_json(const std::string& name, const FlameNode& node) {
  Json children = Json::array();
  for (const auto& [callee, child] : node.callees) children.push_back(flame_json(callee, child));
  return {{"key", name},
          {"label", short_function_name(name)},
          {"base", node.base},
          {"head", node.head},
          {"children", children}};
}

Json flame_json(const ProfileDifference& difference) {
  FlameNode root;
  for (const auto& [profile, side] : {std::pair(&difference.base, &FlameNode::base),
                                      std::pair(&difference.head, &FlameNode::head)}) {
    for (const auto& [names, cost] : profile->stacks) {
      FlameNode* node = &root;
      node->*side += cost.own;
      for (const std::string& name : names) (node = &node->callees[name])->*side += cost.own;
    }
  }
  return flame_json("all", root);
}

Json sides_json(const std::optional<FunctionChange>& function, double FunctionCost::* figure,
                bool has_base) {
  return {{"base", function && has_base ? Json(function->base.*figure) : Json()},
          {"head", function ? Json(function->head.*figure) : Json()}};
}

Json time_json(const FunctionChange& time, bool has_base) {
  const double change = time.change();
  Json json = sides_json(time, &FunctionCost::own, has_base);
  json.update(
      {{"interval", time.margin ? Json{change - *time.margin, change + *time.margin} : Json()},
       {"blamed", time.is_blamed},
       {"inclusive", sides_json(time, &FunctionCost::inclusive, has_base)},
       {"waiting", sides_json(time, &FunctionCost::waiting, has_base)}});
  return json;
}

/// `costs` gives the figures at the top, which are counts except under `sampled`.
Json function_json(const FunctionChange& function, const std::optional<FunctionChange>& costs,
                   bool has_base) {
  Json json{{"name", function.name}};
  json.update(sides_json(costs, &FunctionCost::own, has_base));
  json.update({{"inclusive", sides_json(costs, &FunctionCost::inclusive, has_base)},
               {"calls", sides_json(costs, &FunctionCost::calls, has_base)},
               {"allocations", sides_json(costs, &FunctionCost::allocations, has_base)},
               {"source", text_or_null(function.place)},
               {"remark", text_or_null(function.remark)}});
  if (!function.local_to.empty()) json["local_to"] = function.local_to;
  return json;
}

Json totals_json(const std::optional<ProfileDifference>& difference, const char* unit,
                 bool has_base) {
  return {{"unit", unit},
          {"base", difference && has_base ? Json(difference->base.total()) : Json()},
          {"head", difference ? Json(difference->head.total()) : Json()}};
}

Json benchmark_json(const ExplainedBenchmark& one) {
  Json json{{"id", one.id}, {"notes", one.notes}};
  json.update(totals_json(one.counted, instructions_measure, one.has_base));
  json["functions"] = functions_json(one.functions(), one.has_base);
  if (one.time) {
    json.update({{"time_ratio", or_null(one.time->ratio)},
                 {"verdict", name_of(one.time->verdict)},
                 {"kind_of_change", text_or_null(one.time->kind_of_change)}});
  }
  if (!one.timed) return json;
  json["sampled"] = totals_json(one.timed, "s", one.has_base);
  json["sampled"]["functions"] = Json::array();
  json["lines"] = Json::array();
  for (const FunctionChange& function : one.timed->functions)
    json["sampled"]["functions"].push_back(function_json(function, function, one.has_base));
  for (const auto& [place, text, base, head] : one.lines)
    json["lines"].push_back(
        {{"source", place}, {"text", text_or_null(text)}, {"base", or_null(base)}, {"head", head}});
  return json;
}

Json instruction_json(const std::optional<HotInstruction>& instruction) {
  if (!instruction) return nullptr;
  return {{"text", instruction->text},
          {"share", instruction->share},
          {"place", instruction->place},
          {"source", instruction->source},
          {"followsGap", instruction->follows_gap}};
}

Json page_json(const ExplainedBenchmark& one) {
  const std::vector<FunctionFigures> functions = one.functions();
  Json rows = functions_json(functions, one.has_base);
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const std::string key = key_of(functions[i].either());
    Json code = Json::array();
    for (const auto& [base, head] : one.code.contains(key) ? one.code.at(key) : HotCode())
      code.push_back({{"base", instruction_json(base)}, {"head", instruction_json(head)}});
    rows[i].update({{"key", key}, {"label", short_function_name(key)}, {"code", code}});
  }
  return {{"id", one.id},
          {"hasBase", one.has_base},
          {"totals", totals_of(one)},
          {"notes", one.notes},
          {"functions", rows},
          {"time", one.timed ? flame_json(*one.timed) : Json()},
          {"instructions", one.counted ? flame_json(*one.counted) : Json()}};
}

Json explanation_json(const Explanation& explanation, Json (*json_of)(const ExplainedBenchmark&)) {
  Json benchmarks = Json::array();
  for (const ExplainedBenchmark& one : explanation.benchmarks) benchmarks.push_back(json_of(one));
  return {{"base", text_or_null(explanation.base)},
          {"head", explanation.head},
          {"benchmarks", benchmarks}};
}

}  // namespace

Json functions_json(const std::vector<FunctionFigures>& functions, bool has_base) {
  Json list = Json::array();
  for (const FunctionFigures& one : functions) {
    Json json = function_json(one.either(), one.counts, has_base);
    // Samples may miss what a count shows, such as a small function's place.
    if (one.counts && json["source"].is_null()) json["source"] = text_or_null(one.counts->place);
    if (one.counts && json["remark"].is_null()) json["remark"] = text_or_null(one.counts->remark);
    json["time"] = one.time ? time_json(*one.time, has_base) : Json();
    list.push_back(std::move(json));
  }
  return list;
}

std::string render_explanation_json(const Explanation& explanation) {
  return printed(explanation_json(explanation, benchmark_json));
}

std::string render_explanation_page(const Explanation& explanation) {
  const std::string title = explanation.base.empty()
                                ? "Profile of " + explanation.head
                                : fmt::format("From {} to {}", explanation.base, explanation.head);
  return filled_page(web_explanation_page(), title,
                     dump_json(explanation_json(explanation, page_json), Layout::one_line),
                     web_explanation_script());
}

}  // namespace benched
