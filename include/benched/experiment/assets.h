#pragma once

#include "benched/base/sink.h"
#include "benched/config/experiment.h"

/// An experiment's data files: downloaded once, checked by hash, and never changed.
namespace benched {

/// Downloads and unpacks what is missing, and verifies what is there. It never replaces a file.
void prepare_asset(const Asset& asset, Sink& sink);

/// Notices a run that writes to its data, without reading all of it after every attempt.
class AssetGuard {
 public:
  AssetGuard() = default;
  /// For assets that were just prepared.
  explicit AssetGuard(const std::vector<Asset>& assets);

  /// Throws when one was modified.
  void check(Sink& sink);

 private:
  const std::vector<Asset>* assets_ = nullptr;
  Strings stamps_;
};

}  // namespace benched
