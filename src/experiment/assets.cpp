#include "benched/experiment/assets.h"

#include <fstream>
#include <set>

#include "archive_reader.h"
#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/os/file_changes.h"
#include "benched/os/process.h"
#include "benched/os/secrets.h"

namespace benched {
namespace {

Error modified(const fs::path& file, const char* how, const fs::path& whole) {
  return input_error("{} {}; benched never replaces it. Move {} away to get the original again",
                     os::display_path(file), how, os::display_path(whole));
}

/// " of 1.20 GiB", where the last answer in curl's file of headers tells.
std::string announced_size(const fs::path& headers) {
  std::string size;
  for (const std::string& line : split_lines(to_lower(os::read_or_empty(headers)))) {
    if (line.starts_with("http/")) size.clear();
    if (line.starts_with("content-length:"))
      size = " of " +
             format_quantity(parse_number(trim(line.substr(line.find(':') + 1))).value_or(0), "B");
  }
  return size;
}

void download(const Asset& asset, Sink& sink) {
  const auto curl = os::find_program("curl");
  if (!curl) throw system_error("downloading needs the curl program; install it");
  const os::TemporaryFolder scratch(asset.download.parent_path());
  const fs::path file = scratch.path() / "file";
  const fs::path headers = scratch.path() / "headers";
  os::write_file(file, "");
  const auto show = [&] {
    sink.progress({.total = 1,
                   .current = "downloading " + asset.name,
                   .detail = format_quantity(static_cast<double>(fs::file_size(file)), "B") +
                             announced_size(headers)});
    return os::Pulse::waiting;
  };
  show();
  // A transfer that stalls for a minute has failed.
  const os::Outcome outcome = os::Launcher().run(
      {.arguments = {*curl, "--fail", "--silent", "--show-error", "--location", "--globoff",
                     "--speed-time", "60", "--speed-limit", "1", "--dump-header", headers,
                     "--output", file, "--url", replace_all(asset.url, " ", "%20")}},
      show);
  const std::string url = os::without_credentials(asset.url);
  if (!outcome.succeeded()) throw system_error("cannot download {}: {}", url, outcome.explain());
  if (const std::string hash = os::hash_file(file); hash != asset.sha256)
    throw input_error("{} has the SHA-256 {}, and not {}", url, hash, asset.sha256);
  fs::rename(file, asset.download);
}

void unpack(const Asset& asset) {
  os::create_folders(asset.place.parent_path());
  const os::TemporaryFolder scratch(asset.place.parent_path());
  const fs::path top = scratch.path() / "files";
  if (asset.packing == Packing::none) {
    fs::copy_file(asset.download, top);
  } else {
    os::create_folders(top);
    for (ArchiveReader reader(asset.download, asset.packing); const auto entry = reader.next();) {
      const fs::path path = top / entry->path;
      os::create_folders(entry->is_folder ? path : path.parent_path());
      if (entry->is_folder) continue;
      if (os::exists(path))
        throw input_error("the entry '{}' is there twice", entry->path.string());
      std::ofstream file(path, std::ios::binary);
      for (std::string_view block; !(block = reader.read()).empty();) file << block;
      if (!file.flush()) throw system_error("cannot write {}: {}", path.string(), os::last_error());
      if (entry->is_executable) fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
    }
  }
  fs::rename(top, asset.place);
}

bool has_same_content(ArchiveReader& reader, const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::string_view block; !(block = reader.read()).empty();) {
    bytes.resize(block.size());
    if (!file.read(bytes.data(), std::ssize(bytes)) || bytes != block) return false;
  }
  return file.peek() == EOF;
}

/// Against the archive itself, so that there is no list of hashes to trust.
void verify_unpacked(const Asset& asset) {
  std::set<fs::path> expected;
  for (ArchiveReader reader(asset.download, asset.packing); const auto entry = reader.next();) {
    if (entry->is_folder) continue;
    const fs::path path = *expected.insert(asset.place / entry->path).first;
    if (!fs::is_regular_file(fs::symlink_status(path)))
      throw modified(path, "is missing", asset.place);
    if (!has_same_content(reader, path)) throw modified(path, "was modified", asset.place);
  }
  for (const fs::directory_entry& found : fs::recursive_directory_iterator(asset.place)) {
    if ((found.is_symlink() || !found.is_directory()) && !expected.contains(found))
      throw modified(found, "was added to the data", asset.place);
  }
}

void verify_file(const fs::path& file, const Asset& asset) {
  if (os::hash_file(file) != asset.sha256) throw modified(file, "was modified", file);
}

std::string stamp_of(const Asset& asset) {
  std::string stamp;
  for (const fs::path& file : os::is_folder(asset.place)
                                  ? os::files_below(asset.place, [](const auto&) { return true; })
                                  : std::vector{asset.place})
    stamp += fmt::format("{} {}\n", file.string(),
                         os::change_time(file).value_or(os::FileTime()).count());
  return stamp;
}

}  // namespace

void prepare_asset(const Asset& asset, Sink& sink) {
  at_place("the asset " + asset.name, [&] {
    const auto show = [&](const char* step) {
      sink.progress({0, 1, fmt::format("{} {}", step, asset.name)});
    };
    const bool is_packed = asset.packing != Packing::none;
    os::create_folders(asset.download.parent_path());
    const os::Descriptor lock = os::lock_file(
        asset.download.parent_path().parent_path() / "lock",
        [&] { sink.note("waiting for another benched that prepares " + asset.name); });
    if (os::is_folder(asset.place) && (!is_packed || fs::is_empty(asset.place)))
      throw input_error(
          "{} is a folder already; `path` names the asset itself, which benched makes",
          os::display_path(asset.place));
    if (!is_packed && os::exists(asset.place)) {
      show("verifying");
      verify_file(asset.place, asset);
      return;
    }
    const bool is_cached = os::exists(asset.download);
    log_debug("cache: the asset {} is {} {}", asset.name, is_cached ? "in" : "downloaded to",
              asset.download.string());
    if (is_cached) {
      show("verifying");
      verify_file(asset.download, asset);
    } else {
      download(asset, sink);
    }
    if (!os::exists(asset.place)) {
      show("unpacking");
      unpack(asset);
    } else if (is_packed) {
      verify_unpacked(asset);
    }
  });
}

AssetGuard::AssetGuard(const std::vector<Asset>& assets) : assets_(&assets) {
  for (const Asset& asset : assets) stamps_.push_back(stamp_of(asset));
  os::await_file_tick();
}

void AssetGuard::check(Sink& sink) {
  for (std::size_t i = 0; i < stamps_.size(); ++i) {
    const Asset& asset = assets_->at(i);
    const std::string stamp = stamp_of(asset);
    if (stamp == std::exchange(stamps_[i], stamp)) continue;
    if (!os::exists(asset.place)) throw input_error("the asset {} was deleted", asset.name);
    prepare_asset(asset, sink);
  }
}

}  // namespace benched
