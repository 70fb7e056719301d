#include "benched/store/output_guard.h"

#include "benched/base/error.h"
#include "benched/store/document.h"

namespace benched {

OutputGuard::OutputGuard(const Config& config, Strings inputs)
    : inputs_(std::move(inputs)), stores_{config.own_folder() / "unsent"} {
  inputs_.push_back(config.file);
  std::ranges::replace(inputs_, std::string("-"), "/dev/stdin");
  if (config.results.is_folder()) stores_.push_back(os::real_path(config.results.path));
}

void OutputGuard::check(const fs::path& output) const {
  std::error_code absent;
  if (!fs::is_regular_file(output, absent)) return;
  const fs::path real = os::real_path(output);
  const auto refuse = [&](const char* what) {
    return input_error("--output would replace {}, {}; name another place",
                       os::display_path(output), what);
  };
  for (const std::string& input : inputs_) {
    if (fs::equivalent(input, output, absent)) throw refuse("which this command reads");
  }
  const std::string name = real.filename();
  const bool is_in_store = std::ranges::any_of(
      stores_, [&](const fs::path& store) { return os::is_within(real, store); });
  // A stored run opens under any name.
  const std::string text = is_in_store ? os::read_or_empty(real) : "";
  const bool is_run = has_substring(text, "\"measurements\"") && has_substring(text, "\"run_id\"");
  if (is_run || parse_document_name(name) || glob_match("archive_*_*_*.*", name))
    throw refuse("which holds stored runs");
}

}  // namespace benched
