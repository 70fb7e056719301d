#include <mutex>

#include "backend.h"
#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/model/json.h"
#include "benched/model/spellings.h"
#include "remote.h"

namespace benched {
namespace {

/// A compaction elsewhere may take a file away between its upload and the check.
constexpr int most_uploads = 4;

std::string folder_name(const Location& location) {
  return fmt::format("{}-{}", slug_of(location.title()).substr(0, 60),
                     sha256(location.title()).substr(0, 8));
}

/// Two imports of one file give the same name, and may differ in where they found it.
bool is_same_run(const std::string& name, const std::string& text) {
  try {
    return document_name(key_of(parse_run(text).header)) == name;
  } catch (const Error& error) {
    log_debug("the remote's {} is no run: {}", name, error.what());
    return false;
  }
}

/// A remote behind two local folders. The cache is disposable. The outbox is not: a new run waits
/// there until it has been uploaded and read back.
class RemoteBackend final : public Backend {
 public:
  RemoteBackend(const Config& config, const Location& location, Store::Use use, Sink& sink)
      : remote_(location.uses_rclone() ? rclone_remote(config, location)
                                       : git_remote(config, location.path)),
        title_(location.title()),
        own_folder_(config.own_folder()),
        outbox_(own_folder_ / "unsent" / folder_name(location)),
        cache_(config.project_cache() / "stores" / folder_name(location)),
        use_(use),
        sink_(&sink) {}

  [[nodiscard]] std::string title_of(const std::string& name) const override {
    return title_ + "/" + name;
  }

  Strings list() override {
    const std::scoped_lock lock(mutex_);
    // First, since a file leaves the outbox only after it has arrived.
    Strings names = os::visible_names(outbox_);
    const auto listing = remote_->list();
    if (!listing && use_ == Store::Use::read) {
      throw system_error("{} does not exist; check its spelling, or store a first run in it",
                         title_);
    }
    stamps_ = listing.value_or(Remote::Listing());
    std::erase_if(names, [&](const std::string& name) { return stamps_.contains(name); });
    // Later listings may come from other threads.
    if (std::exchange(is_first_listing_, false) && !names.empty() && use_ == Store::Use::read)
      sink_->warn(waiting(names.size()));
    for (const auto& [name, stamp] : stamps_) names.push_back(name);
    prune_cache();
    return names;
  }

  std::optional<os::InputFile> open(const std::string& name) override {
    if (auto unsent = os::InputFile::open(outbox_ / name)) return unsent;
    const std::scoped_lock lock(mutex_);
    fetch({name});
    return os::InputFile::open(cached(name));
  }

  void prefetch(const Strings& names) override {
    const std::scoped_lock lock(mutex_);
    fetch(names);
  }

  void forget_downloads() override { fs::remove_all(cache_); }

  void require_writable() override {
    remote_->require_writable();
    const std::string obstacle = os::why_not_writable(outbox_);
    if (obstacle.empty()) return;
    throw system_error("cannot write to {}, where a run waits for its upload: {}",
                       os::display_path(outbox_), obstacle);
  }

  bool add(const std::string& name, std::string_view content) override {
    prepare_own_folder(own_folder_);
    os::create_folders(outbox_);
    return os::publish_file(outbox_ / name, content);
  }

  std::size_t flush() override {
    if (os::visible_names(outbox_).empty()) return 0;
    try {
      const os::Descriptor turn = os::lock_file(outbox_ / ".lock", [] {});
      const Strings names = os::visible_names(outbox_);
      send(outbox_, names);
      for (const std::string& name : names) os::remove_file(outbox_ / name);
      return names.size();
    } catch (const Error& error) {
      throw Error(error.kind(),
                  fmt::format("{}\n{}", error.what(), waiting(os::visible_names(outbox_).size())));
    }
  }

  void publish(const std::string& name, std::string_view content) override {
    const os::TemporaryFolder folder;
    os::write_file(folder.path() / name, content);
    send(folder.path(), {name});
  }

  void remove(const Strings& names) override { remote_->remove(names); }

  std::string push(const std::string& remote) override {
    const std::size_t sent = flush();
    warn_of_other_outboxes();
    std::string outcome = remote_->push(remote);
    if (!outcome.empty()) return outcome;
    return sent > 0 ? fmt::format("sent {} to {}", count_of(sent, "run"), title_)
                    : "no run is waiting for " + title_;
  }

  std::string pull(const std::string& remote) override {
    std::string outcome = remote_->pull(remote);
    if (!outcome.empty()) return outcome;
    list();
    return fmt::format("{} needs no pull: each command downloads what it reads", title_);
  }

 private:
  [[nodiscard]] std::string waiting(std::size_t count) const {
    return fmt::format("{} for {} {} kept locally in {}; `benched store push` sends {}",
                       count_of(count, "run"), title_, count == 1 ? "is" : "are",
                       os::display_path(outbox_), count == 1 ? "it" : "them");
  }

  /// After a mistake in results_dir has been corrected, nothing else would tell of them.
  void warn_of_other_outboxes() const {
    for (const std::string& name : os::visible_names(outbox_.parent_path())) {
      const fs::path other = outbox_.parent_path() / name;
      if (other == outbox_ || !os::is_folder(other) || os::visible_names(other).empty()) continue;
      sink_->warn(
          fmt::format("{0} holds runs for another store; to send them here, run `benched "
                      "store sync {0} {1}`",
                      os::display_path(other), title_));
    }
  }

  [[nodiscard]] fs::path cached(const std::string& name) const {
    const auto found = stamps_.find(name);
    return cache_ / (name + "." + (found != stamps_.end() ? found->second : "unlisted"));
  }

  void fetch(Strings names) {
    const std::size_t present = std::erase_if(names, [&](const std::string& name) {
      return os::exists(cached(name)) || os::exists(outbox_ / name);
    });
    log_debug("cache: {} has {} of {} from {}", cache_.string(), present,
              count_of(present + names.size(), "file"), title_);
    download(names);
  }

  /// Into the cache. Returns what came.
  Remote::Listing download(const Strings& names) {
    if (names.empty()) return {};
    os::create_folders(cache_.parent_path());
    const os::TemporaryFolder arrivals(cache_.parent_path());
    Remote::Listing arrived = remote_->download(names, arrivals.path());
    os::create_folders(cache_);
    for (const auto& [name, stamp] : arrived) {
      stamps_[name] = stamp;
      fs::rename(arrivals.path() / name, cached(name));
    }
    return arrived;
  }

  void prune_cache() const {
    for (const std::string& file : os::visible_names(cache_)) {
      std::error_code ignored;
      if (cached(file.substr(0, file.rfind('.'))).filename() != file)
        fs::remove(cache_ / file, ignored);
    }
  }

  /// Throws where it has not arrived, and another upload cannot help.
  [[nodiscard]] bool needs_resending(const fs::path& folder, const std::string& name,
                                     const std::optional<std::string>& theirs,
                                     bool may_retry) const {
    const std::string ours = os::read_file(folder / name);
    if (theirs && (*theirs == ours || is_same_run(name, *theirs))) return false;
    // A service without atomic writes keeps what an upload had sent when it broke off.
    if (may_retry && (!theirs || ours.starts_with(*theirs))) return true;
    throw system_error("{} {} after its upload", title_of(name),
                       theirs ? "holds something else" : "is not there");
  }

  /// Returns only when each has been read back.
  void send(const fs::path& folder, Strings names) {
    const std::scoped_lock lock(mutex_);
    Strings cut_short;
    for (int upload = 0; !names.empty() || !cut_short.empty(); ++upload) {
      if (!names.empty()) remote_->upload(folder, names, Remote::Existing::keep);
      if (!cut_short.empty()) remote_->upload(folder, cut_short, Remote::Existing::replace);
      Strings sent = std::exchange(names, {});
      std::ranges::move(std::exchange(cut_short, {}), std::back_inserter(sent));
      const Remote::Listing arrived = download(sent);
      for (const std::string& name : sent) {
        const auto theirs = arrived.contains(name) ? os::try_read_file(cached(name)) : std::nullopt;
        if (needs_resending(folder, name, theirs, upload + 1 < most_uploads))
          (theirs ? cut_short : names).push_back(name);
      }
    }
  }

  std::unique_ptr<Remote> remote_;
  std::string title_;
  fs::path own_folder_;
  fs::path outbox_;
  fs::path cache_;
  Store::Use use_;
  Sink* sink_;
  std::mutex mutex_;
  Remote::Listing stamps_;
  bool is_first_listing_ = true;
};

}  // namespace

std::unique_ptr<Backend> remote_backend(const Config& config, const Location& location,
                                        Store::Use use, Sink& sink) {
  return std::make_unique<RemoteBackend>(config, location, use, sink);
}

}  // namespace benched
