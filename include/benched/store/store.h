#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/store/document.h"

namespace benched {

struct StoreEntry {
  RunKey key;
  fs::path file;
};

/// A folder of run documents. Nothing in it is ever rewritten, and reading writes nothing.
class Store {
 public:
  explicit Store(fs::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }

  /// Newest first, each run once. It opens only files that benched did not name.
  [[nodiscard]] std::vector<StoreEntry> entries(Sink& sink) const;

  /// Throws unless a run could be added, so that this is known before the time is spent.
  void require_writable() const;

  void add(const Run& run) const;

 private:
  fs::path folder_;
};

}  // namespace benched
