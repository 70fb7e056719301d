#pragma once

#include <optional>
#include <string>

#include "benched/formats/result_file.h"

/// Completes an imported run with what its file does not say: the machine, the commit, the date.
namespace benched {

/// What the user says of the runs. Names and labels replace a file's; the rest only fills its gaps.
struct ImportIdentity {
  std::string machine;
  Identity suite;
  Identity subject;
  std::optional<Timestamp> date;
};

/// Puts `given` on a run that was read with `reading`, and into its id.
void identify_import(Run& run, const ImportIdentity& given, const ReadOptions& reading, Sink& sink);

}  // namespace benched
