#include "benched/checkout/mirrors.h"

#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/os/git_program.h"
#include "source_copy.h"

namespace benched {

os::Repository Mirrors::with_commit(const std::string& url, const std::string& commit) {
  const fs::path mirror = folder_ / sha256(url).substr(0, 12);
  const auto has_it = [&] {
    return os::exists(mirror) && os::Repository::open(mirror).find_commit(commit);
  };
  const bool is_cached = has_it();
  log_debug("cache: {}, the mirror of {}, {} the commit {}", mirror.string(),
            os::without_credentials(url), is_cached ? "has" : "lacks", commit);
  if (is_cached) return os::Repository::open(mirror);
  os::create_folders(folder_);
  const os::Descriptor lock = os::lock_file(mirror.string() + ".lock", [] {});
  sink_->note("fetching " + os::without_credentials(url));
  if (!os::exists(mirror)) {
    // An interrupted clone must not be taken for a whole one.
    const os::TemporaryFolder scratch(folder_);
    os::run_git(*launcher_, folder_,
                {"clone", "--quiet", "--bare", "--", url, scratch.path() / "new"});
    fs::rename(scratch.path() / "new", mirror);
  }
  // Not every server gives out a commit by its hash, and none by a short one.
  if (!has_it()) os::try_git(*launcher_, mirror, {"fetch", "--quiet", "origin", commit});
  if (!has_it()) os::run_git(*launcher_, mirror, {"fetch", "--quiet", "origin", "+refs/*:refs/*"});
  if (!has_it()) throw input_error("{} has no commit {}", os::without_credentials(url), commit);
  return os::Repository::open(mirror);
}

std::optional<std::string> Mirrors::ask(const std::string& url, const std::string& reference) {
  const os::Outcome outcome =
      os::try_git(*launcher_, {}, {"ls-remote", "--", url, reference, reference + "^{}"});
  if (!outcome.succeeded()) throw os::git_failed("ls-remote", outcome);
  std::optional<std::string> hash;
  // An annotated tag's commit comes after the tag itself.
  for (const std::string& line : split_lines(outcome.output)) {
    const Strings fields = split(line, '\t');
    if (fields.back() == reference || fields.back() == reference + "^{}") hash = fields.front();
  }
  return hash;
}

void Mirrors::check_out(const std::string& url, const std::string& commit, const fs::path& folder) {
  SourceCopy(folder, {}).add({with_commit(url, commit), commit}, *this);
}

}  // namespace benched
