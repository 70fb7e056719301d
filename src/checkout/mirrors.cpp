#include "benched/checkout/mirrors.h"

#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/os/git_program.h"
#include "benched/os/secrets.h"

namespace benched {

os::Repository Mirrors::with_commit(const std::string& url, const std::string& commit) {
  const std::string plain = os::without_password(url);
  const fs::path mirror = folder_ / sha256(plain).substr(0, 12);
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
    os::Git(*launcher_, folder_)
        .log_in(url)
        .run({"clone", "--quiet", "--bare", "--", plain, scratch.path() / "new"});
    fs::rename(scratch.path() / "new", mirror);
  }
  os::Git git(*launcher_, mirror, {});
  git.log_in(url);
  // Not every server gives out a commit by its hash, and none by a short one.
  if (!has_it()) std::ignore = git.attempt({"fetch", "--quiet", "origin", commit});
  if (!has_it()) git.run({"fetch", "--quiet", "origin", "+refs/*:refs/*"});
  if (!has_it()) throw input_error("{} has no commit {}", os::without_credentials(url), commit);
  return os::Repository::open(mirror);
}

std::optional<std::string> Mirrors::ask(const std::string& url, const std::string& reference) {
  const std::string listed =
      os::Git(*launcher_, {})
          .log_in(url)
          .output({"ls-remote", "--", os::without_password(url), reference, reference + "^{}"});
  std::optional<std::string> hash;
  // An annotated tag's commit comes after the tag itself.
  for (const std::string& line : split_lines(listed)) {
    const Strings fields = split(line, '\t');
    if (fields.back() == reference || fields.back() == reference + "^{}") hash = fields.front();
  }
  return hash;
}

}  // namespace benched
