#include "benched/setup/program_source.h"

#include <algorithm>
#include <array>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/os/git.h"
#include "benched/os/git_program.h"

namespace benched {
namespace {

bool is_hash(const std::string& text, std::size_t digits) {
  return text.size() == digits && is_hexadecimal(text);
}

/// At a '#', or at an '@' in the path.
std::pair<std::string, std::string> split_pin(const std::string& text) {
  const std::size_t scheme = text.find("://");
  const std::size_t path = scheme == std::string::npos ? 0 : text.find('/', scheme + 3);
  const std::size_t at = std::min(text.find('#'), text.find('@', path));
  return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

void check_address(const std::string& url) {
  if (os::without_password(url) != url)
    throw input_error("the address has credentials, which would be written into the pipeline");
  const bool has_scheme =
      url.starts_with("https://") || url.starts_with("http://") || url.starts_with("file://");
  if (!has_scheme || url.find_first_of("$\n") != std::string::npos)
    throw input_error(
        "a job cannot fetch '{}'; write https://HOST/benched.tar.gz#sha256=HASH or "
        "https://HOST/benched.git@COMMIT",
        url);
}

std::string hash_of_download(const std::string& url, Sink& sink) {
  const auto curl = os::find_program("curl");
  if (!curl)
    throw system_error(
        "add #sha256=HASH to the address, or install curl so that benched can find it");
  sink.note(fmt::format("downloading {} for its SHA-256", url));
  const os::TemporaryFolder scratch;
  const fs::path file = scratch.path() / "archive";
  const os::Outcome outcome =
      os::Launcher().run({.arguments = {*curl, "--fail", "--silent", "--show-error", "--location",
                                        "--globoff", "--output", file, "--url", url}});
  if (!outcome.succeeded()) throw system_error("cannot download {}: {}", url, outcome.explain());
  const os::Outcome listing =
      os::Launcher().run({.arguments = {os::find_program("tar").value_or("tar"), "-tzf", file},
                          .output = os::Output::capture});
  if (!has_substring(listing.output, "/bin/benched\n"))
    throw input_error(
        "{} has no bin/benched; name the .tar.gz that `./dev package` makes, or a git URL", url);
  return os::hash_file(file);
}

/// Also of the packages for other architectures beside it, since a job takes that of its runner.
Strings hashes_of_packages(const std::string& url, Sink& sink) {
  Strings hashes{hash_of_download(url, sink)};
  const std::array<std::string, 2> endings{"-linux-x86_64.", "-linux-aarch64."};
  for (const std::size_t own : {0, 1}) {
    if (!has_substring(url, endings.at(own))) continue;
    const std::string other = replace_all(url, endings.at(own), endings.at(1 - own));
    try {
      hashes.push_back(hash_of_download(other, sink));
    } catch (const Error&) {
      sink.note(fmt::format("there is no {}, so runners of that architecture will fail", other));
    }
  }
  return hashes;
}

/// As a job would ask: without the user's credentials.
std::string remote_commit(const std::string& url, const std::string& name) {
  os::Launcher launcher;
  const os::TemporaryFolder elsewhere;
  os::Git git(launcher, elsewhere.path());
  git.configure("credential.helper", "").setting.timeout_seconds = 30;
  const Strings lines = split_lines(trim(git.output({"ls-remote", "--", url, name, name + "^{}"})));
  // A tag's own commit comes after the tag.
  const std::string hash = lines.empty() ? "" : split(lines.back(), '\t').front();
  if (hash.empty())
    throw input_error("{} has no branch or tag '{}'; a commit needs all of its digits", url, name);
  return hash;
}

}  // namespace

ProgramSource find_source(const std::string& text, Sink& sink) {
  auto [url, pin] = split_pin(trim(text));
  if (url.starts_with('/')) url = "file://" + url;
  check_address(url);
  if (url.starts_with("file://")) sink.warn("only a runner that has that path can install from it");
  const std::string path = split(url, '?').front();
  if (!path.ends_with(".tar.gz") && !path.ends_with(".tgz") && !pin.starts_with("sha256"))
    return {ProgramSource::Kind::commit, url,
            is_hash(pin, 40) || is_hash(pin, 64) ? pin
                                                 : remote_commit(url, pin.empty() ? "HEAD" : pin)};
  const Strings hashes = pin.empty()
                             ? hashes_of_packages(url, sink)
                             : split(to_lower(pin.substr(pin.find_first_of("=:") + 1)), '-');
  if (!std::ranges::all_of(hashes, [](const std::string& hash) { return is_hash(hash, 64); }))
    throw input_error("'{}' is not a SHA-256, which has 64 hexadecimal digits", pin);
  return {ProgramSource::Kind::archive, url, join(hashes, "-")};
}

std::optional<ProgramSource> public_source(const std::string& text, Sink& sink) {
  if (text.empty()) return std::nullopt;
  try {
    ProgramSource source = find_source(text, sink);
    remote_commit(source.url, "HEAD");
    return source;
  } catch (const Error& error) {
    log_debug("this benched's own repository is not public: {}", error.what());
    return std::nullopt;
  }
}

}  // namespace benched
