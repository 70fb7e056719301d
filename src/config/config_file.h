#pragma once

#include "benched/config/config.h"

namespace benched {

/// Whether a pyproject.toml has a [tool.benched] table.
bool configures_benched(const fs::path& pyproject);

/// Sets what `config.file` says, relative to `config.root`.
void read_config_file(Config& config);

}  // namespace benched
