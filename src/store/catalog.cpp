#include "catalog.h"

#include <algorithm>
#include <set>

#include "benched/base/gzip.h"
#include "benched/base/log.h"
#include "benched/model/json.h"

namespace benched {
namespace {

constexpr int most_listings = 100;

std::set<std::string> archives_among(const Strings& names) {
  std::set<std::string> archives;
  for (const std::string& name : names) {
    if (name.ends_with(archive_ending)) archives.insert(name);
    if (name.ends_with(index_ending) && parse_archive_name(archive_of(name)))
      archives.insert(archive_of(name));
  }
  return archives;
}

/// A long listing comes in pieces, and so can miss both a document that was deleted meanwhile and
/// its new archive. The next listing would show an archive more.
Strings steady_listing(Backend& backend) {
  constexpr std::size_t one_piece = 100;
  Strings names = backend.list();
  while (names.size() > one_piece) {
    const Strings earlier = std::exchange(names, backend.list());
    if (archives_among(earlier) == archives_among(names)) break;
  }
  return names;
}

}  // namespace

os::InputFile open_listed(Backend& backend, const std::string& name) {
  if (auto file = backend.open(name)) return std::move(*file);
  throw Vanished(backend.title_of(name));
}

std::string ListedArchive::header_of(const Member& member) const {
  std::call_once(headers_unpacked, [&] {
    try {
      headers = split_lines(gunzip_member(index.packed_headers));
    } catch (const Error& error) {
      log_debug("the headers of an index are not used: {}", error.what());
      headers.clear();
    }
  });
  return headers.size() == index.members.size() ? headers[&member - index.members.data()] : "";
}

std::shared_ptr<const Catalog> Catalog::of(Backend& backend) {
  Strings earlier;
  for (int listing = 1;; ++listing) {
    Strings names = steady_listing(backend);
    try {
      const auto catalog = std::make_shared<Catalog>();
      catalog->add_files(backend, names);
      return catalog;
    } catch (const Vanished& file) {
      if (listing == most_listings || (listing > 2 && names == earlier))
        throw system_error("{} is listed, and cannot be found", file.what());
      earlier = std::move(names);
    }
  }
}

void Catalog::add_files(Backend& backend, const Strings& names) {
  Strings renamed;
  std::set<std::string> others;
  for (const std::string& name : names) {
    if (auto key = parse_document_name(name)) {
      copies_.push_back({std::move(*key), name});
    } else if (name.ends_with(".json")) {
      renamed.push_back(name);
    } else {
      others.insert(name);
    }
  }
  Strings needed = renamed;
  for (const std::string& name : archives_among(names)) {
    ListedArchive& archive = archives_.emplace_back();
    archive.name = name;
    archive.is_present = others.contains(name);
    archive.has_index = others.contains(index_of(name));
    needed.push_back(archive.has_index ? index_of(name) : name);
  }
  backend.prefetch(needed);
  for (const std::string& name : renamed) add_renamed(backend, name);
  for (ListedArchive& archive : archives_) add_archive(backend, archive);

  std::ranges::sort(copies_, std::greater(), [](const Copy& copy) {
    const int rank = copy.archive == nullptr ? 2 : static_cast<int>(copy.archive->is_present);
    return std::tuple<Timestamp, const std::string&, int, const std::string&>(
        copy.key.order_time, copy.key.run_id, rank, copy.file);
  });
  by_id_.reserve(copies_.size());
  for (const Copy& copy : copies_) by_id_.emplace(copy.key.run_id, &copy);
}

void Catalog::add_renamed(Backend& backend, const std::string& name) {
  try {
    copies_.push_back({key_of(read_header(backend, {.file = name})), name});
  } catch (const Vanished& error) {
    log_debug("a listed file has gone: {}", error.what());
    // A dangling link is listed for ever.
    if (!contains(backend.list(), name)) throw;
    strangers_[name] = "it is a link to nothing";
  } catch (const Error& error) {
    rethrow_unless_damage(error);
    strangers_[name] = error.what();
  }
}

void Catalog::add_archive(Backend& backend, ListedArchive& archive) {
  try {
    if (archive.has_index)
      archive.index = parse_index(open_listed(backend, index_of(archive.name)).read());
  } catch (const Error& error) {
    rethrow_unless_damage(error);
    archive.index_damage = error.what();
  }
  try {
    if (archive.index.members.empty() && archive.is_present) {
      Scan scan = scan_archive(open_listed(backend, archive.name).read());
      archive.index.members = std::move(scan.members);
      archive.damage = scan.damage;
    }
  } catch (const Error& error) {
    rethrow_unless_damage(error);
    archive.damage = error.what();
  }
  for (const Member& member : archive.index.members)
    copies_.push_back({member.key, archive.name, &archive, &member});
  if (archive.index.members.empty() && !archive.is_present) archive.damage = "it is missing";
  if (archive.damage.empty()) return;
  if (const auto stand_in = parse_archive_name(archive.name)) {
    copies_.push_back({*stand_in, archive.name, &archive});
  } else {
    strangers_[archive.name] = archive.damage;
  }
}

std::vector<const Copy*> Catalog::copies_of(const std::string& run_id) const {
  std::vector<const Copy*> found;
  for (auto [entry, end] = by_id_.equal_range(run_id); entry != end; ++entry)
    found.push_back(entry->second);
  std::ranges::sort(found);
  return found;
}

RunHeader read_header(Backend& backend, const Copy& copy) {
  if (copy.archive != nullptr) {
    const std::string line = copy.member != nullptr ? copy.archive->header_of(*copy.member) : "";
    return parse_header(line.empty() ? read_text(backend, copy) : line);
  }
  const os::InputFile file = open_listed(backend, copy.file);
  for (const std::uint64_t length : {1 << 12, 1 << 16}) {
    if (const auto header = leading_header(file.read(0, length))) return parse_header(*header);
  }
  return parse_run(file.read()).header;
}

std::string read_text(Backend& backend, const Copy& copy) {
  if (copy.archive == nullptr) return open_listed(backend, copy.file).read();
  if (copy.member == nullptr) throw input_error("{}", copy.archive->damage);
  const std::string packed =
      open_listed(backend, copy.file).read(copy.member->offset, copy.member->size);
  if (packed.size() < copy.member->size) throw input_error("the archive ends early");
  return gunzip_member(packed);
}

}  // namespace benched
