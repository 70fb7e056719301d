#pragma once

#include "benched/os/files.h"

/// Writes the file that a user named, whole or not at all.
namespace benched::os {

/// What is written replaces the file at `finish`, with its permissions, and behind any link to it.
/// A device or a pipe is written to as it is.
class OutputFile {
 public:
  explicit OutputFile(const fs::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void finish();

 private:
  [[noreturn]] void fail() const;

  fs::path path_;
  /// Empty where it writes to `path_` itself.
  fs::path temporary_;
  Descriptor file_;
};

void write_output(const fs::path& path, std::string_view text);

}  // namespace benched::os
