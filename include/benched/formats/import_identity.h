#pragma once

#include "benched/workflow/import.h"

namespace benched {

/// `HEAD` and its kin mean something else tomorrow, so they become this checkout's commit.
void pin_revisions(ImportIdentity& identity, const Config& config);

/// Puts the request's identity on a run that was read, and into its id.
void identify_import(Run& run, const ImportRequest& request, Sink& sink);

}  // namespace benched
