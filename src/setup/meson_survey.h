#pragma once

#include "project_survey.h"

namespace benched {

/// `source` is the folder with the top meson.build, from `root`.
Survey survey_meson(const fs::path& root, const fs::path& source, Sink& sink);

}  // namespace benched
