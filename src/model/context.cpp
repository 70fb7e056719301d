#include "benched/model/context.h"

#include <algorithm>

#include "benched/model/measurement.h"

namespace benched {

const Executable* Environment::find(const std::string& name) const {
  const auto found = std::ranges::find(executables, name, &Executable::name);
  return found != executables.end() ? &*found : nullptr;
}

const Executable* Environment::find(const Measurement& measurement) const {
  const Executable* own = measurement.executable.empty() ? nullptr : find(measurement.executable);
  return own != nullptr ? own : find(measurement.group);
}

}  // namespace benched
