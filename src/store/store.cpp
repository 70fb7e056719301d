#include "benched/store/store.h"

#include <set>
#include <unordered_set>

#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/model/json.h"
#include "benched/store/masking.h"
#include "catalog.h"

namespace benched {

std::unique_ptr<Backend> open_backend(const Config& config, const Location& location,
                                      Store::Use use, Sink& sink) {
  return location.is_folder() ? folder_backend(location.path)
                              : remote_backend(config, location, use, sink);
}

Store::Store(const Config& config, const Location& location, Use use, Sink& sink)
    : backend_(open_backend(config, location, use, sink)),
      sink_(&sink),
      secrets_(config.secrets()),
      skip_messages_(config.skip_messages) {}

Store::~Store() = default;

std::shared_ptr<const Catalog> Store::catalog(const Catalog* stale) {
  const std::scoped_lock lock(mutex_);
  if (catalog_.get() == stale || !catalog_) catalog_ = Catalog::of(*backend_);
  return catalog_;
}

std::vector<RunKey> Store::list() {
  catalog_.reset();
  const auto listed = catalog();
  for (const auto& [name, cause] : listed->strangers()) {
    sink_->warn(fmt::format("ignoring a file that benched did not write: {}: {}",
                            backend_->title_of(name), cause));
  }
  std::vector<RunKey> keys;
  std::unordered_set<std::string_view> seen(listed->copies().size());
  for (const Copy& copy : listed->copies()) {
    if (seen.insert(copy.key.run_id).second) keys.push_back(copy.key);
  }
  return keys;
}

void Store::read_any_copy(const RunKey& key, const std::function<void(const Copy&)>& read) {
  // A file that keeps vanishing from the same place was not compacted.
  std::multiset<std::string> vanished;
  for (auto listed = catalog();; listed = catalog(listed.get())) {
    std::string fault = fmt::format("{}: it is no longer in the store", key.run_id);
    bool may_have_moved = false;
    for (const Copy* copy : listed->copies_of(key.run_id)) {
      const auto place = [&] {
        return (copy->member != nullptr ? short_hash(key.run_id) + " in " : "") +
               backend_->title_of(copy->file);
      };
      try {
        read(*copy);
        return;
      } catch (const Vanished& error) {
        log_debug("listing the store again, since a file has gone: {}", error.what());
        vanished.insert(copy->file);
        may_have_moved = may_have_moved || vanished.count(copy->file) < 3;
        fault = place() + ": the file is missing";
      } catch (const Error& error) {
        rethrow_unless_damage(error);
        fault = fmt::format("{}: {}", place(), error.what());
      }
    }
    if (!may_have_moved) throw input_error("cannot use the run {}", fault);
  }
}

std::vector<RunKey> Store::list_with_skips() {
  std::vector<RunKey> keys = list();
  const auto may_change = [&](const RunKey& key) {
    return key.status == RunStatus::failed && !skip_messages_.empty();
  };
  std::vector<const RunKey*> failed;
  for (const RunKey& key : keys) {
    if (may_change(key)) failed.push_back(&key);
  }
  if (!failed.empty()) prefetch(failed, Part::whole);
  for (RunKey& key : keys) {
    try {
      if (may_change(key)) key.status = read(key).header.status;
    } catch (const Error& error) {
      // Whoever needs that run will report it.
      rethrow_unless_damage(error);
    }
  }
  return keys;
}

RunHeader Store::header(const RunKey& key) {
  RunHeader header;
  read_any_copy(key, [&](const Copy& copy) { header = read_header(*backend_, copy); });
  return header.counts.failed > 0 && !skip_messages_.empty() ? read(key).header : header;
}

Run Store::read(const RunKey& key, Run used) {
  Run run;
  read_any_copy(key, [&](const Copy& copy) {
    run = parse_run(read_text(*backend_, copy), Trust::check, std::exchange(used, {}));
  });
  mark_skips(run, skip_messages_);
  return run;
}

std::string Store::text(const RunKey& key) {
  std::string text;
  read_any_copy(key, [&](const Copy& copy) { parse_run(text = read_text(*backend_, copy)); });
  return text;
}

bool Store::has_file_of(const RunKey& key) {
  const auto listed = catalog();
  return std::ranges::any_of(listed->copies_of(key.run_id), [](const Copy* copy) {
    return copy->archive == nullptr || copy->archive->is_present;
  });
}

void Store::prefetch(const std::vector<const RunKey*>& keys, Part part) {
  const auto listed = catalog();
  std::set<std::string_view> names;
  for (const RunKey* key : keys) {
    const std::vector<const Copy*> copies = listed->copies_of(key->run_id);
    if (!copies.empty() && (part == Part::whole || copies.front()->archive == nullptr))
      names.insert(copies.front()->file);
  }
  backend_->prefetch({names.begin(), names.end()});
}

void Store::require_writable() { backend_->require_writable(); }

bool Store::add(Run run) {
  mask_secrets(run, secrets_);
  return add(key_of(run.header), document_text(run));
}

bool Store::add(const RunKey& key, std::string_view text) {
  const std::string name = document_name(key);
  // The id of a document from elsewhere could be any text.
  if (!parse_document_name(name) || name.find_first_of("/ \n") != std::string::npos)
    throw input_error("the run id '{}' cannot be part of a file's name", key.run_id);
  return backend_->add(name, text);
}

void Store::flush() { backend_->flush(); }

std::string Store::push(const std::string& remote) { return backend_->push(remote); }

std::string Store::pull(const std::string& remote) { return backend_->pull(remote); }

void rethrow_unless_damage(const Error& error) {
  if (error.kind() == ErrorKind::system) throw error;
}

}  // namespace benched
