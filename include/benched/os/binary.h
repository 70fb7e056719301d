#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "benched/base/text.h"
#include "benched/os/files.h"

struct Elf;

/// What an executable file says of itself: symbols, libraries and compiler.
namespace benched::os {

/// An ELF program, read without executing it. Views into it last as long as it does.
class Binary {
 public:
  using Symbols = std::vector<std::string_view>;

  /// Null for anything else: a script, a shared library, an object file.
  static std::unique_ptr<Binary> open(const fs::path& path);

  Binary(Descriptor file, Elf* elf) : file_(std::move(file)), elf_(elf) {}
  Binary(const Binary&) = delete;
  Binary& operator=(const Binary&) = delete;
  ~Binary();

  /// What it takes from shared libraries, mangled.
  [[nodiscard]] Symbols imported_symbols() const;
  /// What it holds itself, mangled. Empty when it is stripped.
  [[nodiscard]] Symbols defined_symbols() const;
  [[nodiscard]] Strings needed_libraries() const;
  /// Empty when there is no such section.
  [[nodiscard]] std::string_view section(std::string_view name) const;
  /// Where that section is loaded.
  [[nodiscard]] std::uint64_t address_of_section(std::string_view name) const;
  /// Of its own symbols that start so.
  [[nodiscard]] std::vector<std::uint64_t> addresses_of(std::string_view start) const;
  /// ELF's number for its architecture.
  [[nodiscard]] int machine() const;
  /// The address at which it starts.
  [[nodiscard]] std::uint64_t entry() const;
  /// The compiler and flags of the first C++ unit, where there is debug information.
  [[nodiscard]] std::string producer() const;
  /// The dynamic loader that it asks for. Empty when it is static.
  [[nodiscard]] std::string interpreter() const;

 private:
  Descriptor file_;
  Elf* elf_;
};

/// A hash of the machine code of a program or a shared library.
std::string hash_of_code(const fs::path& path);

/// The bytes of the executable sections of a program or a shared library, and of all others that
/// are loaded.
std::pair<std::int64_t, std::int64_t> code_and_data_size(const fs::path& path);

/// Writes a new file with the same bytes at the same offsets, but holes for the debug information.
void copy_without_debug_information(const fs::path& from, const fs::path& to);

/// Whether any symbol holds `part`.
bool has_symbol(const Binary::Symbols& symbols, std::string_view part);

}  // namespace benched::os
