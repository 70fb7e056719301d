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
  return {{"name", name},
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

Json difference_json(const ProfileDifference& difference, const char* unit, bool has_base,
                     bool is_for_page) {
  Json json{{"unit", unit},
            {"base", has_base ? Json(difference.base.total()) : Json()},
            {"head", difference.head.total()},
            {"functions", functions_json(difference.functions, has_base)}};
  if (!is_for_page) return json;
  json["flame"] = flame_json(difference);
  for (Json& function : json["functions"])
    function["label"] = short_function_name(function["name"]);
  return json;
}

Json explanation_json(const Explanation& explanation, bool is_for_page) {
  Json benchmarks = Json::array();
  for (const ExplainedBenchmark& one : explanation.benchmarks) {
    Json json{{"id", one.id}, {"notes", one.notes}};
    json.update(difference_json(one.counted, instructions_measure, one.has_base, is_for_page));
    if (one.time) json["time_ratio"] = or_null(one.time->ratio);
    if (one.sampled) json["sampled"] = difference_json(*one.sampled, "s", true, is_for_page);
    benchmarks.push_back(std::move(json));
  }
  return {{"base", text_or_null(explanation.base)},
          {"head", explanation.head},
          {"benchmarks", benchmarks}};
}

}  // namespace

Json functions_json(const std::vector<FunctionChange>& functions, bool has_base) {
  Json list = Json::array();
  for (const FunctionChange& one : functions) {
    const auto sides = [&](double FunctionCost::* figure) {
      return Json{{"base", has_base ? Json(one.base.*figure) : Json()}, {"head", one.head.*figure}};
    };
    Json json{{"name", one.name}};
    json.update(sides(&FunctionCost::own));
    json.update({{"inclusive", sides(&FunctionCost::inclusive)},
                 {"calls", sides(&FunctionCost::calls)},
                 {"allocations", sides(&FunctionCost::allocations)},
                 {"source", text_or_null(one.place)},
                 {"remark", text_or_null(one.remark)}});
    list.push_back(std::move(json));
  }
  return list;
}

std::string render_explanation_json(const Explanation& explanation) {
  return printed(explanation_json(explanation, false));
}

std::string render_explanation_page(const Explanation& explanation) {
  const std::string title = explanation.base.empty()
                                ? "Profile of " + explanation.head
                                : fmt::format("From {} to {}", explanation.base, explanation.head);
  return filled_page(web_explanation_page(), title,
                     dump_json(explanation_json(explanation, true), Layout::one_line),
                     web_explanation_script());
}

}  // namespace benched
