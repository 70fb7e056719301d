#include "benched/base/error.h"
#include "benched/base/log.h"
#include "rclone.h"
#include "remote.h"

namespace benched {
namespace {

/// Some servers show an upload while it grows, and keep what they have when it breaks off.
constexpr const char* incoming = ".incoming";

class RcloneRemote final : public Remote {
 public:
  RcloneRemote(const Config& config, const Location& location) : rclone_(config, location) {}

  std::optional<Listing> list() override {
    const auto output =
        rclone_.run("list", {"lsf", "--files-only", "--format=sp", "--", rclone_.path()});
    if (!output) return std::nullopt;
    Listing listing;
    for (const std::string& line : split_lines(*output)) {
      const std::size_t end = line.find(';');
      const std::string name = line.substr(end + 1);
      if (end != std::string::npos && !name.starts_with('.')) listing[name] = line.substr(0, end);
    }
    return listing;
  }

  Listing download(const Strings& names, const fs::path& folder) override {
    // One that vanishes in mid-transfer is an error, and the next time it is passed over.
    try {
      on_files("download from", names, {"copy"}, {rclone_.path(), folder});
    } catch (const Error& error) {
      log_debug("looking for files that have gone, since a download failed: {}", error.what());
      const Listing listing = list().value_or(Listing());
      Strings left = names;
      if (std::erase_if(left, [&](const auto& name) { return !listing.contains(name); }) == 0)
        throw;
      if (!left.empty()) download(left, folder);
    }
    Listing arrived;
    for (const std::string& name : names) {
      if (os::exists(folder / name)) arrived[name] = std::to_string(fs::file_size(folder / name));
    }
    return arrived;
  }

  void upload(const fs::path& folder, const Strings& names, Existing existing) override {
    on_files("upload to", names, {"copy", "--ignore-times"}, {folder, rclone_.path(incoming)});
    const char* care = existing == Existing::keep ? "--ignore-existing" : "--ignore-times";
    try {
      on_files("upload to", names, {"move", care}, {rclone_.path(incoming), rclone_.path()});
    } catch (const Error& error) {
      // Before 1.64, rclone moves into a folder's parent only one file at a time.
      if (!has_substring(error.what(), "overlapping")) throw;
      for (const std::string& name : names)
        std::ignore = rclone_.run(
            "upload to", {"moveto", care, "--", rclone_.path(fmt::format("{}/{}", incoming, name)),
                          rclone_.path(name)});
    }
  }

  void remove(const Strings& names) override {
    on_files("delete from", names, {"delete"}, {rclone_.path()});
  }

  void require_writable() override {}
  std::string push(const std::string& /*remote*/) override { return {}; }
  std::string pull(const std::string& /*remote*/) override { return {}; }

 private:
  void on_files(const std::string& purpose, const Strings& names, Strings arguments,
                const Strings& places) const {
    const os::TemporaryFolder scratch;
    const fs::path list = scratch.path() / "names";
    os::write_file(list, join(names, "\n") + "\n");
    arguments.insert(arguments.end(), {"--no-traverse", "--files-from-raw", list, "--"});
    arguments.insert(arguments.end(), places.begin(), places.end());
    std::ignore = rclone_.run(purpose, arguments);
  }

  Rclone rclone_;
};

}  // namespace

std::unique_ptr<Remote> rclone_remote(const Config& config, const Location& location) {
  return std::make_unique<RcloneRemote>(config, location);
}

}  // namespace benched
