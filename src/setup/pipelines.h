#pragma once

#include "benched/os/git.h"
#include "benched/setup/init.h"
#include "project_survey.h"

namespace benched {

struct Pipeline {
  /// Each with its text.
  std::vector<std::pair<fs::path, std::string>> files;
  /// The settings that it needs from the service.
  Strings next_steps;
};

Pipeline make_pipeline(CiService service, const os::Repository& repository,
                       const fs::path& config_file, const Needs& needs,
                       const ProgramSource& source);

}  // namespace benched
