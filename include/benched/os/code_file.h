#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "benched/base/text.h"
#include "benched/os/files.h"

/// What a program or a shared library has at an address: a function, a line of source, and an
/// instruction. Addresses are the file's own, wherever it was loaded.
namespace benched::os {

struct Symbol {
  /// Mangled.
  std::string name;
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  /// Its source file, where another file has a local function of the same name.
  std::string local_to;
};

/// A place in one function.
struct SourceFrame {
  /// Null for a function that is inlined everywhere, and for code without a symbol.
  const Symbol* symbol = nullptr;
  /// For an inlined function: its name, mangled or plain, and the file that defines it.
  std::string inlined_name;
  std::string defined_in;
  /// Empty without debug information.
  std::string file;
  std::int64_t line = 0;
};

/// Those that Valgrind cannot run, or counts unlike their cost.
enum class InstructionKind { other, avx512, spin_hint, repeated_byte };

class DebugInformation;

class CodeFile {
 public:
  /// A file that cannot be read has nothing at any address.
  explicit CodeFile(const fs::path& path);
  CodeFile(const CodeFile&) = delete;
  CodeFile& operator=(const CodeFile&) = delete;
  ~CodeFile();

  /// False for the stubs that lead to a shared library.
  [[nodiscard]] bool is_in_text(std::uint64_t address) const {
    return address - text_start_ < text_.size();
  }
  [[nodiscard]] InstructionKind kind_at(std::uint64_t address) const;
  /// Null where there is none.
  [[nodiscard]] const Symbol* symbol_at(std::uint64_t address) const;
  /// Each function in the main section of code, by its distance from the start of that.
  [[nodiscard]] std::map<std::uint64_t, std::string> layout() const;
  /// The function that holds the address, and then those that are inlined there, from the outside
  /// in.
  std::vector<SourceFrame> frames_at(std::uint64_t address);
  /// Trimmed. Empty where the source file is gone, or has changed since this one was made.
  std::string source_line(const std::string& file, std::int64_t line);

 private:
  struct Opened;

  fs::path path_;
  std::unique_ptr<Opened> own_;
  /// Null unless the symbols are in a file of their own.
  std::unique_ptr<Opened> separate_;
  std::string_view text_;
  std::uint64_t text_start_ = 0;
  std::map<std::uint64_t, Symbol> symbols_;
  std::unique_ptr<DebugInformation> debug_;
  std::map<std::string, Strings> sources_;
};

/// Opens each file once.
class CodeFiles {
 public:
  CodeFile& operator[](const std::string& path) {
    return files_.try_emplace(path, path).first->second;
  }

 private:
  std::map<std::string, CodeFile> files_;
};

}  // namespace benched::os
