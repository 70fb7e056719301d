#include "name_listing.h"

#include <algorithm>
#include <set>

#include "benched/base/error.h"
#include "benched/base/unicode.h"
#include "benched/formats/google_benchmark.h"
#include "benched/project/recognize.h"

namespace benched {
namespace {

/// The stock main can restart itself for ever, so even listing needs a limit.
constexpr double listing_timeout_seconds = 120;

constexpr const char* arguments_advice =
    "If it needs arguments, give them after --, or as args under [[executables]] in benched.toml. "
    "A main that reads them must first call benchmark::Initialize, which takes out the library's "
    "flags.";

/// The listing is bare lines on stdout. The program's own printing lands among them, and a name may
/// span several lines. At any sign of either, further listings tell which lines are names.
class Lister {
 public:
  Lister(os::Launcher& launcher, Target& target) : launcher_(&launcher), target_(&target) {}

  Strings names() {
    Strings lines = list(target_->flags.filter);
    if (auto names = read_structured_listing(lines)) return *names;
    const Strings irregular = lines.empty() ? Strings() : list("\n");
    if (irregular.empty()) return lines;
    const Strings noise = list("^$");
    const bool obeys_filter =
        has_substring(target_->startup.error_tail, "Failed to match any benchmarks");
    noise_lines_ = noise.size();
    drop_noise(lines, noise);
    if (lines.empty() && !obeys_filter) {
      throw input_error(
          "{} prints the same whatever --benchmark_filter says, starting with '{}'. If its main "
          "gives a filter "
          "to RunSpecifiedBenchmarks or SetBenchmarkFilter, do that only when GetBenchmarkFilter() "
          "is empty. {}",
          shown_file(), shorten(valid_utf8(irregular.front()), 60), arguments_advice);
    }
    return join_split_names(lines, irregular);
  }

 private:
  Strings list(const std::string& filter) {
    os::Process process = target_->process;
    process.arguments.insert(
        process.arguments.end(),
        {"--benchmark_list_tests=true", "--benchmark_format=console", filter_flag(filter)});
    process.output = os::Output::capture;
    process.timeout_seconds = process.timeout_seconds.value_or(listing_timeout_seconds);
    const os::Outcome outcome = launcher_->run(process);
    target_->note_ending(outcome);
    if (!outcome.succeeded()) throw failure(outcome, process);
    if (has_substring(outcome.output, "[--benchmark_list_tests")) {
      throw input_error("{} answered with its usage text; check the values in: {}", shown_file(),
                        join(target_->flags.others, " "));
    }
    target_->startup = outcome;
    target_->startup.output.clear();
    return split_lines(outcome.output);
  }

  [[nodiscard]] std::string shown_file() const { return os::display_path(target_->file); }

  [[nodiscard]] Error failure(const os::Outcome& outcome, const os::Process& process) const {
    const std::string cause = describe_failure(outcome, process);
    if (has_substring(outcome.error_tail, "unrecognized command-line flag")) {
      return input_error("{} does not take a flag that was forwarded to it{}\n{}", shown_file(),
                         suggest_library_flag(target_->flags.others), cause);
    }
    if (outcome.ending == os::Ending::exited && recognize(target_->file) == ProgramKind::other) {
      return input_error(
          "{} does not seem to be a Google Benchmark executable; asked for its "
          "benchmarks, it {}",
          shown_file(), cause);
    }
    return {ErrorKind::benchmark,
            fmt::format(
                "{} could not list its benchmarks: {}{}", shown_file(), cause,
                outcome.ending == os::Ending::exited ? std::string("\n") + arguments_advice : "")};
  }

  bool is_name(const std::string& text) { return list(exact_filter({text})).size() > noise_lines_; }

  void drop_noise(Strings& lines, const Strings& noise) {
    std::multiset<std::string> unseen(noise.begin(), noise.end());
    std::erase_if(lines, [&](const std::string& line) { return !unseen.extract(line).empty(); });
    // What differs each time, such as "loaded in 12 ms", is printed before or after the list.
    std::size_t left = unseen.size();
    for (; left > 0 && !lines.empty() && !is_name(lines.front()); --left) {
      // Text without a final newline runs into the first name.
      if (left == 1 && lines.front().starts_with(noise.back())) {
        lines.front().erase(0, noise.back().size());
        return;
      }
      lines.erase(lines.begin());
    }
    for (; left > 0 && !lines.empty() && !is_name(lines.back()); --left) lines.pop_back();
  }

  Strings join_split_names(const Strings& lines, const Strings& irregular) {
    if (irregular.size() <= noise_lines_) return lines;
    Strings names;
    for (std::size_t first = 0; first < lines.size(); ++first) {
      names.push_back(lines[first]);
      std::string joined = lines[first];
      for (std::size_t last = first + 1; last < lines.size() && contains(irregular, lines[first]) &&
                                         contains(irregular, lines[last]);
           ++last) {
        joined += "\n" + lines[last];
        if (!is_name(joined)) continue;
        names.back() = joined;
        first = last;
        break;
      }
    }
    return names;
  }

  os::Launcher* launcher_;
  Target* target_;
  std::size_t noise_lines_ = 0;
};

}  // namespace

Strings list_names(os::Launcher& launcher, Target& target) {
  return Lister(launcher, target).names();
}

}  // namespace benched
