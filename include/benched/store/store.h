#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "benched/base/error.h"
#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/store/document.h"

/// Keeps runs, and gives them back.
namespace benched {

class Backend;
class Catalog;
struct Copy;

/// The runs in a folder, a bucket or a git branch, raw or archived. Nothing in it is rewritten, and
/// reading writes nothing to it. Once it is listed, several threads may read.
class Store {
 public:
  /// To a reader a remote place that does not exist is an error. A writer will create it.
  enum class Use { read, write };
  enum class Part { header, whole };

  Store(const Config& config, const Location& location, Use use, Sink& sink);
  Store(const Config& config, Use use, Sink& sink) : Store(config, config.results, use, sink) {}
  Store(const fs::path& folder, Sink& sink) : Store({}, {"", folder}, Use::write, sink) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// Newest first, each run once.
  std::vector<RunKey> list();

  /// The same, but with the status that each has under the config's `skip_messages`, as `header`
  /// and `read` give it. That opens the failed ones.
  std::vector<RunKey> list_with_skips();

  /// These three follow a listed run that is compacted meanwhile. Where no copy of it is intact
  /// they throw an input error that names the file.
  RunHeader header(const RunKey& key);
  Run read(const RunKey& key, Run used = {});
  /// The stored bytes.
  std::string text(const RunKey& key);

  /// False for a run that only the index of a lost archive lists.
  bool has_file_of(const RunKey& key);

  /// Downloads in one go what reading these would download one by one.
  void prefetch(const std::vector<const RunKey*>& keys, Part part);

  /// Throws unless a run could be added, so that this is known before the time is spent.
  void require_writable();
  /// Both make it durable on this machine. False when the store has that document already.
  bool add(Run run);
  bool add(const RunKey& key, std::string_view text);
  /// Sends what was added on to a remote store. What fails is kept for `push`.
  void flush();

  /// Both say what they did. `remote` is git's, or empty for the usual one.
  std::string push(const std::string& remote);
  std::string pull(const std::string& remote);

 private:
  void read_any_copy(const RunKey& key, const std::function<void(const Copy&)>& read);
  /// One that is newer than `stale`.
  std::shared_ptr<const Catalog> catalog(const Catalog* stale = nullptr);

  std::unique_ptr<Backend> backend_;
  Sink* sink_;
  os::Secrets secrets_;
  Strings skip_messages_;
  std::mutex mutex_;
  std::shared_ptr<const Catalog> catalog_;
};

/// Makes the project's own folder, if need be, so that git ignores all in it but experiments.
void prepare_own_folder(const fs::path& folder);

/// Call it in a handler that would pass over a run. A failure of the disk or the network says
/// nothing about that run, and must not shorten the history.
void rethrow_unless_damage(const Error& error);

}  // namespace benched
