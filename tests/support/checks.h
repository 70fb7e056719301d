#pragma once

#include <string>
#include <vector>

#include "benched/base/error.h"
#include "benched/base/sink.h"
#include "benched/base/text.h"
#include "benched/os/files.h"
#include "support/catch.h"

namespace benched::test {

inline auto has(const std::string& text) {
#if BENCHED_CATCH_MAJOR >= 3
  return Catch::Matchers::ContainsSubstring(text);
#else
  return Catch::Matchers::Contains(text);
#endif
}

inline Approx near(double value, double tolerance = 1e-9) {
  return Approx(value).epsilon(tolerance);
}

inline fs::path sample(const std::string& name) {
  return fs::path(BENCHED_SOURCE_DIR) / "tests/samples" / name;
}

class WarningCollector final : public Sink {
 public:
  void warn(const std::string& message) override { warnings += message + "\n"; }
  void note(const std::string& /*message*/) override {}
  void progress(const Progress& /*progress*/) override {}

  std::string warnings;
};

}  // namespace benched::test
