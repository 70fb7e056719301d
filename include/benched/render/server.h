#pragma once

#include <functional>
#include <optional>
#include <string>

#include "benched/os/files.h"

/// A read-only preview over HTTP.
namespace benched {

/// The content at a relative path that has no `..` in it, or nothing. Called for one path at a
/// time.
using Site = std::function<std::optional<std::string>(const std::string& path)>;

/// The regular files that really lie within `folder`.
Site folder_site(const fs::path& folder);

struct Address {
  std::string host = "127.0.0.1";
  /// 0 for any free one.
  int port = 0;
};

/// Answers until an interrupt. `on_ready` gets the URL once connections are accepted.
void serve(const Site& site, const Address& address,
           const std::function<void(const std::string& url)>& on_ready);

}  // namespace benched
