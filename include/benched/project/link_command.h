#pragma once

#include <optional>

#include "benched/os/process.h"

/// Learns the command that linked a program or a shared library, from the files of its build.
namespace benched {

struct LinkCommand {
  fs::path folder;
  /// The compiler driver and its arguments, without any that would write a file.
  Strings words;
};

/// It writes nothing. `records` is where `record_links` had a build note its links, or empty.
std::optional<LinkCommand> find_link_command(const fs::path& file, const fs::path& records,
                                             os::Launcher& launcher);

/// Puts scripts in front of the compilers of a build with these variables, which note each link in
/// `records` and then run the compiler. It is for builds that leave no account of their own.
void record_links(const fs::path& records, os::Variables& variables);

}  // namespace benched
