#include "benched/model/context.h"

#include <algorithm>

namespace benched {

const Executable* Environment::find(const std::string& name) const {
  const auto found = std::ranges::find(executables, name, &Executable::name);
  return found != executables.end() ? &*found : nullptr;
}

}  // namespace benched
