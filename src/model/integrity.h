#pragma once

#include <simdjson.h>

#include "benched/model/run.h"

namespace benched {

/// It survives another tool's layout, order of keys and spelling of numbers. It guards against
/// accidents and not against forgery, so it is chosen for speed. Stored runs depend on it: never
/// change it.
std::string content_checksum(simdjson::dom::element document);

/// Throws an input error for a run that has changed since it was stored.
void require_intact(simdjson::dom::element document, const Run& run);

}  // namespace benched
