#include "command.h"

namespace benched::cli {

Usage Command::usage() {
  Usage all = own_usage();
  auto general = std::ranges::find(all.groups, "General", &OptionGroup::title);
  if (general == all.groups.end()) general = all.groups.insert(general, {"General"});
  general->options.push_back(
      {"-v,--verbose", "", "Log child processes, caches and selectors", &verbose_});
  general->options.push_back({"-q,--quiet", "", "Show no progress and no notes", &quiet_});
  return all;
}

Verbosity Command::verbosity() const {
  if (verbose_ && quiet_)
    throw input_error("--verbose and --quiet contradict each other; drop one");
  if (verbose_) return Verbosity::verbose;
  return quiet_ ? Verbosity::quiet : Verbosity::usual;
}

}  // namespace benched::cli
