#pragma once

#include <optional>
#include <string>

#include "benched/base/sink.h"

/// Where a CI job gets benched from.
namespace benched {

struct ProgramSource {
  enum class Kind { archive, commit };
  Kind kind = Kind::archive;
  /// Empty while the user has yet to say.
  std::string url;
  /// The commit, or the SHA-256 of each architecture's archive, joined with dashes.
  std::string pin;
};

/// From URL.tar.gz#sha256=HASH or URL@COMMIT. What the text leaves open is looked up now, so that
/// the job gets the same program every time.
ProgramSource find_source(const std::string& text, Sink& sink);

/// The same, if it is a repository that can be read without logging in.
std::optional<ProgramSource> public_source(const std::string& text, Sink& sink);

}  // namespace benched
