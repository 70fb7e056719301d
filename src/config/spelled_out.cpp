#include "spelled_out.h"

#include <memory>
#include <mutex>

#include "benched/base/log.h"
#include "benched/os/git_ids.h"

namespace benched {
namespace {

bool is_in_tracked_file(const std::string& text, const fs::path& folder,
                        const fs::path& config_file) try {
  const auto repository = folder.empty() ? std::nullopt : os::Repository::discover(folder);
  return repository &&
         std::ranges::any_of(
             os::file_ids_of_working_tree(*repository, [](const fs::path&) { return false; }),
             [&](const auto& entry) {
               const fs::path file = repository->working_tree() / entry.first;
               return file != config_file && !os::is_folder(file) &&
                      has_substring(os::read_or_empty(file), text);
             });
} catch (const Error& error) {
  log_debug("the sources are not searched for a name: {}", error.what());
  return false;
}

}  // namespace

std::function<bool(const std::string&)> spelled_out_in(const Config& config) {
  struct Answers {
    std::mutex mutex;
    std::map<std::string, bool> by_text;
  };
  std::string names;
  for (const CommandConfig& command : config.commands) names += command.name + "\n";
  return [answers = std::make_shared<Answers>(), names, folder = config.folder_of(config.suite),
          file = config.file](const std::string& text) {
    const std::scoped_lock lock(answers->mutex);
    const auto [answer, is_new] = answers->by_text.try_emplace(text);
    if (is_new)
      answer->second = has_substring(names, text) || is_in_tracked_file(text, folder, file);
    return answer->second;
  };
}

}  // namespace benched
