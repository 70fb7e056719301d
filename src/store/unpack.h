#pragma once

#include <functional>

#include "catalog.h"

namespace benched {

/// A document that has been read to its end.
struct IntactDocument {
  RunHeader header;
  std::string_view text;
  /// Its gzip member, where it has one.
  std::string_view packed;
};

using TakeDocument = std::function<void(const IntactDocument&)>;

/// A raw document, or else an archive.
struct StoredFile {
  explicit StoredFile(const Copy& copy) : name(copy.file), document(&copy) {}
  explicit StoredFile(const ListedArchive& listed) : name(listed.name), archive(&listed) {}

  std::string name;
  const Copy* document = nullptr;
  const ListedArchive* archive = nullptr;

  /// Hands over each intact document, and returns what is wrong with the rest. Throws Vanished.
  Strings unpack(Backend& backend, const TakeDocument& take) const;
};

void prefetch(Backend& backend, const std::vector<StoredFile>& files);

}  // namespace benched
