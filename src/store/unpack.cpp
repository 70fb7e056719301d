#include "unpack.h"

#include "benched/base/gzip.h"
#include "benched/base/hash.h"
#include "benched/model/json.h"

namespace benched {
namespace {

/// Queries go by the name alone.
void hand_over(const RunKey& key, std::string_view text, std::string_view packed,
               const TakeDocument& take) {
  const IntactDocument document{parse_run(text).header, text, packed};
  if (const RunKey own = key_of(document.header); own != key)
    throw input_error("its name does not fit its content, which is {}", document_name(own));
  take(document);
}

void note_damage(Strings& problems, const std::string& place, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    rethrow_unless_damage(error);
    problems.push_back(place + error.what());
  }
}

}  // namespace

Strings StoredFile::unpack(Backend& backend, const TakeDocument& take) const {
  Strings problems;
  if (archive != nullptr && !archive->damage.empty()) problems.push_back(archive->damage);
  note_damage(problems, "", [&] {
    const std::string bytes = open_listed(backend, name).read();
    if (document != nullptr) hand_over(document->key, bytes, {}, take);
    if (archive == nullptr) return;
    for (const Member& member : archive->index.members) {
      if (member.offset + member.size > bytes.size()) continue;
      note_damage(problems, fmt::format("run {}: ", short_hash(member.key.run_id)), [&] {
        const std::string_view packed = std::string_view(bytes).substr(member.offset, member.size);
        hand_over(member.key, gunzip_member(packed), packed, take);
      });
    }
    if (archive->damage.empty()) require_coverage(archive->index.members, bytes.size());
  });
  return problems;
}

void prefetch(Backend& backend, const std::vector<StoredFile>& files) {
  Strings names;
  for (const StoredFile& file : files) names.push_back(file.name);
  backend.prefetch(names);
}

}  // namespace benched
