#pragma once

#include "options.h"

namespace benched::cli {

/// A `[[commands]]` entry on the command line.
struct CommandOptions {
  Strings lines;
  Strings names;
  Strings varied;
  Strings env;
  Text working_directory;
  Text warmup;
  Text setup;
  Text teardown;
  Text results_file;

  OptionGroup group();
  void apply(Config& config) const;
};

}  // namespace benched::cli
