#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "benched/model/profile.h"

/// Reads and writes Callgrind's profiles.
namespace benched {

/// What was counted since the dump before.
struct CallgrindDump {
  /// The text with which the program asked for it.
  std::string label;
  /// By Callgrind's names for them, such as Ir.
  std::map<std::string, double> events;
  /// Of instructions.
  Profile profile;
};

/// Those of a file that was written with --combine-dumps, --demangle=no and --compress-pos=no. One
/// that was cut short is left out.
std::vector<CallgrindDump> read_callgrind(std::string_view text, bool with_profiles);

/// For KCachegrind and callgrind_annotate.
std::string write_callgrind(const Profile& profile, const std::string& title);

}  // namespace benched
