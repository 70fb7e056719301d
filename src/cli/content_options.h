#pragma once

#include "benched/trend/build_report.h"
#include "options.h"

namespace benched::cli {

/// For the commands that can read a history of pairs.
struct RelativeOptions {
  bool relative = false;
  Text pinned;

  std::vector<Option> options();
  void apply(ReportRequest& request) const;
};

/// What goes into a report, for `report` and `serve`.
struct ContentOptions {
  Text latest;
  bool latest_per_benchmark = false;
  Text preset;
  Strings metrics;
  Text view;
  RelativeOptions relative;
  FilterOptions filters;

  OptionGroup group();
  [[nodiscard]] ReportRequest request() const;
};

}  // namespace benched::cli
