#include "console.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>

#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/base/text.h"
#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/os/files.h"
#include "benched/os/secrets.h"
#include "benched/render/escaping.h"

namespace benched::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr double detail_log_seconds = 30;
constexpr double frequent_log_seconds = 5;

std::string time_left(const Progress& progress) {
  if (!progress.seconds_left) return {};
  return format_duration(std::max(1.0, *progress.seconds_left)) + " left";
}

}  // namespace

Console::Console(std::ostream& out, std::ostream& err)
    : out_(&out),
      err_(&err),
      out_terminal_(os::describe_terminal(STDOUT_FILENO)),
      err_terminal_(os::describe_terminal(STDERR_FILENO)),
      log_(std::make_shared<spdlog::logger>(
          "benched", std::make_shared<spdlog::sinks::ostream_sink_mt>(err, true))),
      draws_bar_(err_terminal_.interactive) {
  log_->set_pattern("%v");
}

Console::~Console() {
  log_channel() = nullptr;
  clear_bar();
}

void Console::set_verbosity(Verbosity verbosity) {
  if (verbosity == Verbosity::quiet) log_->set_level(spdlog::level::warn);
  if (verbosity != Verbosity::verbose) return;
  log_->set_level(spdlog::level::debug);
  draws_bar_ = false;
  log_channel() = [this, variables = os::inherited_variables()](const std::string& message) {
    log_->debug(styled("debug:", Style::dim, err_terminal_) + " " +
                safe(printable(os::mask_secrets(message, variables))));
  };
}

void Console::print(const std::string& text) { write(without_ci_commands(text)); }

void Console::print_csv(const std::string& text) {
  std::error_code unknown;
  const bool is_in_job = os::variable("CI") || os::variable("GITHUB_ACTIONS") ||
                         os::variable("TF_BUILD") || os::variable("TEAMCITY_VERSION");
  is_in_job && !fs::is_regular_file("/dev/stdout", unknown) ? print(text) : write(text);
}

void Console::write(const std::string& text) {
  clear_bar();
  if (!*out_) return;
  *out_ << text << std::flush;
  // A reader that has seen enough, such as `head`, must not change a gate's exit code.
  if (!*out_ && errno != EPIPE) throw system_error("cannot write to stdout: {}", os::last_error());
}

bool Console::can_ask() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

std::string Console::ask(const std::string& question) {
  clear_bar();
  *err_ << indented(question, 0) << std::flush;
  std::string answer;
  if (std::getline(std::cin, answer)) return answer;
  *err_ << "\n";
  throw input_error("the question got no answer");
}

void Console::error(const std::string& message) {
  if (const auto text = lay_out("error:", Style::red, message)) log_->error(*text);
}

void Console::warn(const std::string& message) {
  if (const auto text = lay_out("warning:", Style::yellow, message)) log_->warn(*text);
}

void Console::note(const std::string& message) {
  if (const auto text = lay_out("note:", Style::dim, message)) log_->info(*text);
}

void Console::progress(const Progress& progress) {
  if (!log_->should_log(spdlog::level::info)) return;
  if (draws_bar_) {
    draw_bar(progress);
    return;
  }
  if (progress.is_frequent && since_logged_.seconds() < frequent_log_seconds) return;
  const std::string step =
      (progress.total == 0
           ? ""
           : fmt::format("[{}/{}] ", std::min(progress.done + 1, progress.total), progress.total)) +
      printable(progress.current);
  const bool is_overdue = !progress.detail.empty() && since_logged_.seconds() > detail_log_seconds;
  if (step == std::exchange(shown_progress_, step) && !is_overdue) return;
  since_logged_ = {};
  const std::string left = join_known({time_left(progress), progress.detail}, ", ");
  log_->info(safe(step + (left.empty() ? "" : " (" + left + ")")));
}

std::optional<std::string> Console::lay_out(const std::string& prefix, Style style,
                                            const std::string& unmasked) {
  const std::string message = secrets_.mask(unmasked);
  if (!said_.insert(message).second) return std::nullopt;
  clear_bar();
  const std::size_t first_line = std::min(message.find('\n'), message.size());
  std::string text = paragraph(prefix + " " + message.substr(0, first_line), 2, Style::plain,
                               err_terminal_.interactive ? err_terminal_ : os::Terminal{});
  text = styled(prefix, style, err_terminal_) + text.substr(2 + prefix.size());
  text.pop_back();
  return without_ci_commands(text + indented(message.substr(first_line), 2));
}

std::string Console::safe(const std::string& text) const {
  return without_ci_commands(secrets_.mask(text));
}

void Console::draw_bar(const Progress& progress) {
  // One column stays free, or some terminals would wrap.
  const std::size_t room = err_terminal_.columns.value_or(80) - 1;
  const std::size_t cells = room / 5;
  std::string line;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    line += cell * progress.total < progress.done * cells ? "█" : "░";
  }
  line += progress.total == 0
              ? " "
              : fmt::format(" {}/{} {} ", progress.done, progress.total, time_left(progress));
  const std::string detail = progress.detail.empty() ? "" : ": " + progress.detail;
  line += shorten(printable(secrets_.mask(progress.current)),
                  room - std::min(room, display_width(line + detail))) +
          detail;
  line = shorten(line, room);
  if (line == std::exchange(shown_progress_, line)) return;
  *err_ << std::string(erase_line) + line << std::flush;
}

void Console::clear_bar() {
  if (!draws_bar_ || shown_progress_.empty()) return;
  shown_progress_.clear();
  *err_ << erase_line << std::flush;
}

}  // namespace benched::cli
