#pragma once

#include "project_survey.h"

namespace benched {

/// Builds as the project's preset says, or else as the user's own build folder was configured.
/// `source` is the folder with the top CMakeLists.txt, from `root`.
Survey survey_cmake(const fs::path& root, const fs::path& source,
                    const std::vector<fs::path>& executables, Sink& sink);

}  // namespace benched
