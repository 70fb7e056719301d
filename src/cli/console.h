#pragma once

#include <memory>
#include <ostream>
#include <set>
#include <string>

#include "benched/base/sink.h"
#include "benched/base/time.h"
#include "benched/os/secrets.h"
#include "benched/render/table.h"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming)
}

namespace benched::cli {

enum class Verbosity { quiet, usual, verbose };

/// Results go to stdout; progress, notes, warnings and errors to stderr, through spdlog.
class Console final : public Sink {
 public:
  Console(std::ostream& out, std::ostream& err);
  ~Console() override;

  /// What stdout can show.
  [[nodiscard]] const os::Terminal& terminal() const { return out_terminal_; }
  /// Quiet hides progress and notes. Verbose adds the core's log.
  void set_verbosity(Verbosity verbosity);

  /// Text that a renderer has escaped. Throws when it cannot be written, unless nobody is reading.
  void print(const std::string& text);
  /// It has no way to escape, so it is left exactly as it is unless it may go to a job's log.
  void print_csv(const std::string& text);
  [[nodiscard]] static bool can_ask();
  /// Waits for a line from the terminal. Throws at its end.
  std::string ask(const std::string& question);
  void error(const std::string& message);
  void warn(const std::string& message) override;
  void note(const std::string& message) override;
  void progress(const Progress& progress) override;

 private:
  /// Nothing for a message that has been said.
  std::optional<std::string> lay_out(const std::string& prefix, Style style,
                                     const std::string& unmasked);
  [[nodiscard]] std::string safe(const std::string& text) const;
  void write(const std::string& text);
  void draw_bar(const Progress& progress);
  void clear_bar();

  std::ostream* out_;
  std::ostream* err_;
  os::Terminal out_terminal_;
  os::Terminal err_terminal_;
  std::shared_ptr<spdlog::logger> log_;
  os::Secrets secrets_{os::inherited_variables()};
  std::set<std::string> said_;
  /// Log lines would break a bar up.
  bool draws_bar_;
  /// The bar on the screen, or the step that was last logged.
  std::string shown_progress_;
  Stopwatch since_logged_;
};

}  // namespace benched::cli
