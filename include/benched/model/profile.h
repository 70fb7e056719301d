#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "benched/base/text.h"

/// Where one iteration of a benchmark spends its instructions or its time. It is never stored.
namespace benched {

struct Function {
  /// Whether it is a part of the C or C++ library, Google Benchmark or the system.
  bool is_library = false;
  /// Whether the compiler made it from another function, or split it.
  bool is_cloned = false;
  /// The executable or library that holds it.
  std::string object;
  /// Empty without debug information.
  std::string file;
  /// The cost of each line in that file, without and with what the line calls.
  std::map<std::int64_t, double> own_lines;
  std::map<std::int64_t, double> lines;
};

/// One function, as called along one path.
struct StackCost {
  double own = 0;
  double calls = 0;
  /// How many of those calls allocate memory.
  double allocations = 0;
};

struct Profile {
  /// By readable name.
  std::map<std::string, Function> functions;
  /// By the names on the stack, outermost first.
  std::map<Strings, StackCost> stacks;

  /// Adds `factor` times the other.
  void add(const Profile& other, double factor);
  void divide(double divisor);
  /// Forgets what costs nothing.
  void prune();
  [[nodiscard]] double total() const;
};

}  // namespace benched
