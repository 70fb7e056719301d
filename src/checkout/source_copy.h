#pragma once

#include "benched/checkout/git_checkout.h"

namespace benched {

/// A folder that was just checked out again: what changed in its sources, and what else it holds.
class SourceCopy {
 public:
  /// `list` has the sources of the last time, and gets these. Files for which `counts` is false are
  /// kept, and are no reason to build.
  SourceCopy(fs::path folder, CheckedOut checked_out, const fs::path& list,
             const std::function<bool(const fs::path&)>& counts);

  [[nodiscard]] const std::string& digest() const { return digest_; }
  /// Whether, but for documentation, it differs from the last time only in the text of compiled
  /// files.
  [[nodiscard]] bool has_only_compiled_edits() const { return has_only_compiled_edits_; }
  [[nodiscard]] const std::vector<fs::path>& edited() const { return edited_; }
  [[nodiscard]] std::vector<fs::path> sources() const;
  /// The other files in the folder, which builds and benchmarks made.
  [[nodiscard]] std::vector<fs::path> products() const;
  void remove_products(const std::function<bool(const fs::path&)>& is_stale) const;

 private:
  void note_change(const fs::path& path, bool is_edit);

  fs::path folder_;
  CheckedOut checked_out_;
  std::string digest_;
  std::vector<fs::path> edited_;
  bool has_only_compiled_edits_ = true;
};

}  // namespace benched
