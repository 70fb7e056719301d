#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "benched/os/files.h"

/// Reads parts of a file that another process may delete meanwhile.
namespace benched::os {

/// A file that stays readable while this lives, even if it is deleted. Errors do not name it.
class InputFile {
 public:
  /// Nothing when there is no such file.
  static std::optional<InputFile> open(const std::string& path);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Shorter where the file ends. Throws for more than the limit of one input.
  [[nodiscard]] std::string read(std::uint64_t offset = 0, std::uint64_t length = UINT64_MAX) const;

 private:
  InputFile(Descriptor file, std::uint64_t size) : file_(std::move(file)), size_(size) {}

  Descriptor file_;
  std::uint64_t size_;
};

}  // namespace benched::os
