#include "benched/model/profile.h"

namespace benched {

void Profile::add(const Profile& other, double factor) {
  for (const auto& [name, function] : other.functions) {
    Function& own = functions[name];
    own.is_library = function.is_library;
    own.is_cloned = own.is_cloned || function.is_cloned;
    if (own.object.empty()) own.object = function.object;
    if (own.file.empty()) own.file = function.file;
    for (const auto& [line, cost] : function.own_lines) own.own_lines[line] += factor * cost;
    for (const auto& [line, cost] : function.lines) own.lines[line] += factor * cost;
  }
  for (const auto& [names, cost] : other.stacks) {
    StackCost& own = stacks[names];
    own = {own.own + factor * cost.own, own.calls + factor * cost.calls,
           own.allocations + factor * cost.allocations};
  }
}

void Profile::divide(double divisor) {
  for (auto& [names, cost] : stacks)
    cost = {cost.own / divisor, cost.calls / divisor, cost.allocations / divisor};
  for (auto& [name, function] : functions) {
    for (auto* lines : {&function.own_lines, &function.lines}) {
      for (auto& [line, cost] : *lines) cost /= divisor;
    }
  }
}

void Profile::prune() {
  std::erase_if(stacks, [](const auto& stack) { return stack.second.own <= 0; });
  for (auto& [name, function] : functions) {
    for (auto* lines : {&function.own_lines, &function.lines})
      std::erase_if(*lines, [](const auto& line) { return line.second <= 0; });
  }
}

double Profile::total() const {
  double sum = 0;
  for (const auto& [names, cost] : stacks) sum += cost.own;
  return sum;
}

}  // namespace benched
