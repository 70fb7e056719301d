#include "backend.h"
#include "benched/base/error.h"

namespace benched {
namespace {

class FolderBackend final : public Backend {
 public:
  explicit FolderBackend(fs::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] std::string title_of(const std::string& name) const override {
    return os::display_path(folder_ / name);
  }

  Strings list() override { return os::visible_names(folder_); }

  std::optional<os::InputFile> open(const std::string& name) override {
    return os::InputFile::open(folder_.native() + "/" + name);
  }

  void require_writable() override {
    const std::string obstacle = os::why_not_writable(folder_);
    if (obstacle.empty()) return;
    throw system_error(
        "cannot write to the results directory {}: {}; choose another with --results-dir, or use "
        "--no-save",
        os::display_path(folder_), obstacle);
  }

  bool add(const std::string& name, std::string_view content) override {
    if (folder_.parent_path().filename() == ".benched") prepare_own_folder(folder_.parent_path());
    os::create_folders(folder_);
    return os::publish_file(folder_ / name, content);
  }

  void publish(const std::string& name, std::string_view content) override { add(name, content); }

  void remove(const Strings& names) override {
    for (const std::string& name : names) os::remove_file(folder_ / name);
  }

  std::string push(const std::string& /*remote*/) override { throw has_no_other_side(); }
  std::string pull(const std::string& /*remote*/) override { throw has_no_other_side(); }

 private:
  [[nodiscard]] Error has_no_other_side() const {
    return input_error(
        "{} is a folder, so there is nothing to exchange it with; `benched store sync` copies its "
        "runs to another store",
        os::display_path(folder_));
  }

  fs::path folder_;
};

}  // namespace

std::unique_ptr<Backend> folder_backend(const fs::path& folder) {
  return std::make_unique<FolderBackend>(folder);
}

void prepare_own_folder(const fs::path& folder) {
  // Where there is more than that, the user has deleted the file on purpose.
  const auto is_no_result = [](const std::string& name) {
    return name == "experiments" || name == "build";
  };
  if (!std::ranges::all_of(os::visible_names(folder), is_no_result)) return;
  os::create_folders(folder);
  // Otherwise `git add -A` would commit the history, and the next checkout would take it away.
  os::publish_file(folder / ".gitignore",
                   "# Delete this file to keep benched's results in git.\n/*\n!/experiments/\n");
}

}  // namespace benched
