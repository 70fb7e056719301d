#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

/// How the core fails: with one exception, whose kind the command line turns into an exit code.
namespace benched {

/// In order of precedence: where several apply, the first decides the exit code.
enum class ErrorKind { input, system, benchmark, incompatible, gate, undecided };

/// The one exception that the core throws. The message names the cause and what to do next.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

/// A mistake in the arguments, the config, a query or an input file.
template <class... Args>
Error input_error(fmt::format_string<Args...> format, Args&&... args) {
  return {ErrorKind::input, fmt::format(format, std::forward<Args>(args)...)};
}

/// A failure of the disk, the operating system or a build.
template <class... Args>
Error system_error(fmt::format_string<Args...> format, Args&&... args) {
  return {ErrorKind::system, fmt::format(format, std::forward<Args>(args)...)};
}

/// Runs `action`, and puts `place` (a file, key or flag) in front of any error from it.
template <class Action>
auto at_place(std::string_view place, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{}: {}", place, error.what()));
  }
}

}  // namespace benched
