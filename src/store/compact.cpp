#include <algorithm>
#include <set>

#include "benched/base/gzip.h"
#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/base/read_ahead.h"
#include "benched/store/maintenance.h"
#include "unpack.h"

namespace benched {
namespace {

/// An archive is built in memory, and downloaded whole for any one of its runs.
constexpr std::uint64_t full_bytes = 8 << 20;
constexpr std::size_t full_runs = 1000;

struct Packed {
  RunKey key;
  std::string header;
  std::string digest;
  std::string bytes;
};

/// One input, ready for an archive. It is empty when it has vanished.
struct Load {
  std::vector<Packed> documents;
  std::uint64_t size = 0;
  Strings problems;
};

Load load(Backend& backend, const StoredFile& file) {
  Load loaded;
  try {
    loaded.problems = file.unpack(backend, [&](const IntactDocument& one) {
      loaded.documents.push_back({key_of(one.header), header_line(one.header), sha256(one.text),
                                  one.packed.empty() ? gzip(one.text) : std::string(one.packed)});
      loaded.size += one.packed.empty() ? one.text.size() : one.packed.size();
    });
  } catch (const Vanished& error) {
    log_debug("passing over a file that has gone: {}", error.what());
    return {};
  }
  return loaded;
}

bool is_worth_merging(const ListedArchive& archive, const Catalog& catalog) {
  const std::vector<Member>& members = archive.index.members;
  if (!archive.is_present || members.empty() || !archive.index_damage.empty()) return false;
  const bool is_small = members.back().offset + members.back().size < full_bytes / 2 &&
                        members.size() < full_runs / 2;
  // A compaction that was killed or raced another leaves runs in two places.
  const auto is_elsewhere_too = [&](const Member& member) {
    return catalog.copies_of(member.key.run_id).size() > 1;
  };
  return is_small || !archive.has_index || std::ranges::any_of(members, is_elsewhere_too);
}

/// Oldest first.
std::vector<StoredFile> choose_inputs(const Catalog& catalog, std::size_t keep) {
  std::vector<StoredFile> inputs;
  for (const ListedArchive& archive : catalog.archives()) {
    if (is_worth_merging(archive, catalog)) inputs.emplace_back(archive);
  }
  std::size_t raw = 0;
  for (const Copy& copy : catalog.copies()) {
    if (copy.archive == nullptr && ++raw > keep) inputs.emplace_back(copy);
  }
  std::ranges::stable_sort(inputs, {}, [](const StoredFile& file) {
    return (file.document != nullptr ? file.document->key : file.archive->index.members.front().key)
        .order_time;
  });
  return inputs;
}

/// One archive in the making, and the files that it will replace.
class Draft {
 public:
  /// It grows further for an input that it holds a part of, so that repeats meet and merge.
  [[nodiscard]] bool has_room_for(const Load& input) const {
    const bool overlaps = std::ranges::any_of(
        input.documents, [&](const Packed& one) { return known_.contains(one.digest); });
    const std::size_t stretch = overlaps ? 2 : 1;
    return bytes_.size() < stretch * full_bytes && members_.size() < stretch * full_runs;
  }

  void add(const StoredFile& file, const Load& input) {
    inputs_.push_back(file);
    input_bytes_ += input.size;
    for (const Packed& document : input.documents) {
      if (!known_.insert(document.digest).second) continue;
      members_.push_back({document.key, bytes_.size(), document.bytes.size()});
      headers_.push_back(document.header);
      digests_.push_back(document.digest);
      bytes_ += document.bytes;
    }
  }

  void finish(Backend& backend, bool dry_run, Compaction& result) const {
    const ListedArchive* first = inputs_.empty() ? nullptr : inputs_.front().archive;
    if (inputs_.empty() || (inputs_.size() == 1 && first != nullptr && first->has_index)) return;
    const std::string index = index_bytes(members_, headers_);
    if (!dry_run && !replace_inputs(backend, index)) return;
    const auto raw = std::ranges::count(inputs_, nullptr, &StoredFile::archive);
    result.documents += raw;
    result.merged_archives += inputs_.size() - raw;
    result.bytes_before += input_bytes_;
    ++result.new_archives;
    result.bytes_after += bytes_.size() + index.size();
  }

 private:
  /// False when another compaction has taken the new archive already.
  [[nodiscard]] bool replace_inputs(Backend& backend, const std::string& index) const {
    const std::string name = new_archive_name(members_);
    backend.publish(name, bytes_);
    backend.publish(index_of(name), index);
    try {
      read_back(backend, name, index);
    } catch (const Vanished& error) {
      log_debug("another compaction took the new archive: {}", error.what());
      backend.remove({index_of(name)});
      return false;
    }
    // An index never outlives its archive, so that one alone tells of a loss.
    Strings indexes;
    Strings files;
    for (const StoredFile& input : inputs_) {
      if (input.archive != nullptr) indexes.push_back(index_of(input.name));
      files.push_back(input.name);
    }
    if (!indexes.empty()) backend.remove(indexes);
    backend.remove(files);
    return true;
  }

  void read_back(Backend& backend, const std::string& name, const std::string& index) const {
    const os::InputFile archive = open_listed(backend, name);
    try {
      if (open_listed(backend, index_of(name)).read() != index)
        throw input_error("its index differs");
      require_coverage(members_, archive.size());
      for (std::size_t i = 0; i < members_.size(); ++i) {
        if (sha256(gunzip_member(archive.read(members_[i].offset, members_[i].size))) !=
            digests_[i])
          throw input_error("run {} differs", members_[i].key.run_id);
      }
    } catch (const Error& error) {
      throw system_error("{} does not read back as it was written, so its originals stay: {}",
                         backend.title_of(name), error.what());
    }
  }

  std::vector<StoredFile> inputs_;
  std::uint64_t input_bytes_ = 0;
  std::vector<Member> members_;
  Strings headers_;
  Strings digests_;
  std::set<std::string> known_;
  std::string bytes_;
};

}  // namespace

Compaction compact(const Config& config, std::size_t keep, bool dry_run, Sink& sink) {
  const auto backend = open_backend(config, config.results, Store::Use::read, sink);
  if (!dry_run) backend->flush();
  const auto catalog = Catalog::of(*backend);
  const std::vector<StoredFile> inputs = choose_inputs(*catalog, keep);
  prefetch(*backend, inputs);
  ReadAhead<Load> reader(inputs.size(),
                         [&](std::size_t index) { return load(*backend, inputs[index]); });
  Compaction result;
  Draft draft;
  for (const StoredFile& file : inputs) {
    const Load input = reader.next();
    for (const std::string& problem : input.problems)
      result.damage.push_back({backend->title_of(file.name), problem});
    if (input.documents.empty() || !input.problems.empty()) continue;
    if (!draft.has_room_for(input)) {
      std::exchange(draft, {}).finish(*backend, dry_run, result);
      sink.progress({static_cast<std::size_t>(&file - inputs.data()), inputs.size(), "archiving"});
    }
    draft.add(file, input);
  }
  draft.finish(*backend, dry_run, result);
  return result;
}

}  // namespace benched
