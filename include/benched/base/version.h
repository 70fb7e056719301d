#pragma once

#include <string>

/// benched's version, and the order of other programs' versions.
namespace benched {

/// benched's own version.
std::string program_version();

/// Whether a version such as "v1.9.4-39-g161" comes before major.minor.patch. An empty one does.
bool version_before(const std::string& version, int major, int minor, int patch);

}  // namespace benched
