#pragma once

#include <functional>

#include "benched/render/server.h"
#include "benched/trend/build_report.h"

/// The steps of `benched serve`.
namespace benched {

/// The HTML report of the history, kept in memory. Loading the page makes it anew if the runs or
/// the config have changed. Throws when the first one cannot be made.
Site live_site(std::function<Config()> load_config, ReportRequest request, Sink& sink);

}  // namespace benched
