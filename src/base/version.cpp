#include "benched/base/version.h"

#include <array>
#include <cstdint>

#include "benched/base/text.h"

namespace benched {

std::string program_version() { return BENCHED_VERSION; }

bool version_before(const std::string& version, int major, int minor, int patch) {
  const Strings parts = split(
      version.substr(0, version.find_first_of("-+")).substr(version.starts_with('v') ? 1 : 0), '.');
  std::array<std::int64_t, 3> numbers{};
  for (std::size_t i = 0; i < std::min(parts.size(), numbers.size()); ++i) {
    numbers.at(i) = parse_integer(parts[i]).value_or(0);
  }
  return numbers < std::array<std::int64_t, 3>{major, minor, patch};
}

}  // namespace benched
