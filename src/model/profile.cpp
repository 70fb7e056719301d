#include "benched/model/profile.h"

#include <algorithm>

namespace benched {

void Profile::add(const Profile& other, double factor) {
  for (const auto& [name, function] : other.functions) {
    const auto [entry, is_new] = functions.try_emplace(name);
    Function& own = entry->second;
    own.is_inlined = function.is_inlined && (is_new || own.is_inlined);
    own.is_library = function.is_library;
    own.is_cloned = own.is_cloned || function.is_cloned;
    if (own.object.empty()) own.object = function.object;
    if (own.file.empty()) own.file = function.file;
    for (const auto& [line, cost] : function.own_lines) own.own_lines[line] += factor * cost;
    for (const auto& [line, cost] : function.lines) own.lines[line] += factor * cost;
    for (const auto& [address, cost] : function.code) own.code[address] += factor * cost;
    own.texts.insert(function.texts.begin(), function.texts.end());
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
    for (auto& [address, cost] : function.code) cost /= divisor;
  }
}

void Profile::prune(double least) {
  std::erase_if(stacks, [&](const auto& stack) { return stack.second.own <= least; });
  for (auto& [name, function] : functions) {
    for (auto* lines : {&function.own_lines, &function.lines})
      std::erase_if(*lines, [&](const auto& line) { return line.second <= least; });
  }
}

double Profile::total() const {
  double sum = 0;
  for (const auto& [names, cost] : stacks) sum += cost.own;
  return sum;
}

std::string short_function_name(const std::string& whole) {
  std::string name = without_file(whole);
  if (name.starts_with('(')) return name;
  std::string brief;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (depth == 0 && name.compare(i, 8, "operator") == 0) {
      // Its symbol may itself be `()` or `<<`.
      const std::size_t arguments = name.find('<', name.find_first_not_of('<', i + 8));
      return brief + trim(name.substr(i, std::min(arguments, name.find('(', i + 9)) - i));
    }
    if (name[i] == '<' || name[i] == '(') ++depth;
    if (depth == 0) brief += name[i];
    if ((name[i] == '>' || name[i] == ')') && depth > 0) --depth;
    // What follows the parameters is a qualifier, and what precedes the name is its type.
    if (depth > 0 || name[i] != ' ') continue;
    if (name.compare(i, 6, " const") == 0 || name.compare(i, 2, " &") == 0) {
      brief.pop_back();
      i = std::min(name.find_first_of(": ", i + 1), name.size()) - 1;
    } else {
      brief.clear();
    }
  }
  return brief.empty() ? name : brief;
}

}  // namespace benched
