#include "earlier_build.h"

namespace benched {

const std::optional<fs::path>& EarlierBuild::kept(const std::string& digest) {
  const auto [entry, is_new] = kept_.try_emplace(digest);
  if (is_new) entry->second = KeptBuilds(*request_->config).find(digest);
  return entry->second;
}

EarlierBuild::Code EarlierBuild::compare_code(const Executable* then, const Target& target) {
  if (then == nullptr) return Code::lost;
  const Executable& now = target.facts;
  if (then->sha256 == now.sha256 && then->libraries == now.libraries) return Code::same;
  if (target.own_files.empty()) return Code::lost;
  std::map<fs::path, std::string> earlier{{target.file, then->sha256}};
  for (const auto& [name, hash] : then->libraries) {
    if (!now.libraries.contains(name)) return Code::lost;
    earlier[std::ranges::find(target.own_files, now.libraries.at(name), &BuiltFile::sha256)->path] =
        hash;
  }
  for (const BuiltFile& file : target.own_files) {
    if (!earlier.contains(file.path) || earlier.at(file.path) == file.sha256) continue;
    const std::optional<fs::path>& content = kept(earlier.at(file.path));
    if (!content) return Code::lost;
    programs[file.path] = *content;
  }
  return Code::kept;
}

EarlierBuild::Difference EarlierBuild::compare(const MovedBenchmark& moved, const Target& target) {
  const Code code = compare_code(run_->executable_of(*moved.before), target);
  Labels before = moved.before->inputs;
  Labels after = moved.after->inputs;
  Difference difference{.can_pair = code == Code::kept, .has_unpaired_change = code == Code::lost};
  difference.has_unknown_input = before.empty() || after.empty() ||
                                 before.erase(unknown_input) + after.erase(unknown_input) > 0;
  if (before.empty() || after.empty()) return difference;
  for (const char* name : {settings_input, other_files_input}) {
    // New code may well read other settings and files. So a difference proves that an input changed
    // only if the code is the same.
    if (before[name] != after[name])
      (code == Code::same ? difference.has_unpaired_change : difference.has_unknown_input) = true;
    before.erase(name);
    after.erase(name);
  }
  for (const auto& [name, digest] : after) before.try_emplace(name);
  for (const auto& [name, digest] : before) {
    if (digest == after[name]) continue;
    const fs::path file = request_->tree / name;
    difference.files.insert(file);
    if (const std::optional<fs::path>& content = kept(digest); content && os::exists(file)) {
      inputs[file] = *content;
      difference.can_pair |= code == Code::same;
    } else if (code == Code::same || !digest.empty()) {
      difference.has_unpaired_change = true;
    }
  }
  return difference;
}

}  // namespace benched
