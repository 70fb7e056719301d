#pragma once

#include "benched/model/run.h"
#include "benched/os/secrets.h"

/// Takes secrets out of the text in a run that came from a user or a program. Hashes, dates and
/// branches stay, since a variable such as CACHE_KEY may well hold one.
namespace benched {

void mask_secrets(Run& run, const os::Secrets& secrets);
void mask_secrets(RunHeader& header, const os::Secrets& secrets);
void mask_secrets(Measurement& measurement, const os::Secrets& secrets);

}  // namespace benched
