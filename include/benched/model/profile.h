#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "benched/base/text.h"

/// Where one iteration of a benchmark spends its instructions or its time. It is never stored.
namespace benched {

/// A program or a shared library, and an address in that file.
using CodeAddress = std::pair<std::string, std::uint64_t>;

/// In a profile of time, it ends the stacks that were not running.
inline constexpr const char* waiting_name = "(waiting)";

/// Follows a function's name in a profile, before a file that tells it from its namesakes.
inline constexpr char file_mark = '\t';
inline std::string without_file(const std::string& name) {
  return name.substr(0, name.find(file_mark));
}

/// Without its parameters, its template arguments and the type that it returns.
std::string short_function_name(const std::string& whole);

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
  /// The rest is only in a profile of time. The text of its own lines, where that is known.
  std::map<std::int64_t, std::string> texts;
  /// Its own time by instruction. A call has that of the library function that it leads to.
  std::map<CodeAddress, double> code;
  /// Whether it has no code but what is inlined in its callers.
  bool is_inlined = false;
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
  /// Forgets what costs no more than `least`.
  void prune(double least = 0);
  [[nodiscard]] double total() const;
};

}  // namespace benched
