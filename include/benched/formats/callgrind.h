#pragma once

#include <functional>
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
  /// How often each instruction ran.
  std::map<CodeAddress, double> executed;
  /// Of instructions.
  Profile profile;
};

/// For a function at that address, what `os::Symbol::local_to` is.
using FindLocalFile = std::function<std::string(const CodeAddress&)>;

/// Those of a file that was written with --combine-dumps, --dump-instr, --demangle=no and
/// --compress-pos=no. One that was cut short is left out. They have profiles if `find` is given.
std::vector<CallgrindDump> read_callgrind(std::string_view text, const FindLocalFile& find);

/// For KCachegrind and callgrind_annotate.
std::string write_callgrind(const Profile& profile, const std::string& title);

}  // namespace benched
