#pragma once

#include "source_copy.h"

namespace benched {

/// Removes whatever the last build made that could give another result than an empty folder.
/// Returns whether its configuration is still good.
bool remove_stale_products(const SourceCopy& copy, const std::string& title, bool builds_all);

}  // namespace benched
