#include "benched/os/code_file.h"

#include <elfutils/libdwelf.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "benched/os/file_changes.h"
#include "debug_information.h"
#include "elf_file.h"

namespace benched::os {
namespace {

/// Where a distribution, or `objcopy --add-gnu-debuglink`, has put what was stripped.
std::vector<fs::path> places_of_symbols(Elf* elf, const fs::path& path) {
  std::vector<fs::path> places;
  const void* id = nullptr;
  if (const ssize_t size = dwelf_elf_gnu_build_id(elf, &id); size > 1) {
    const std::span bytes(static_cast<const unsigned char*>(id), size);
    places.emplace_back(fmt::format("/usr/lib/debug/.build-id/{:02x}/{:02x}.debug", bytes[0],
                                    fmt::join(bytes.subspan(1), "")));
  }
  GElf_Word checksum = 0;
  if (const char* name = dwelf_elf_gnu_debuglink(elf, &checksum))
    places.push_back(path.parent_path() / name);
  return places;
}

/// Whether the name itself allows for another of its kind in each file.
bool may_be_file_local(std::string_view name) {
  return !name.starts_with("_Z") || name.starts_with("_ZL") || name.starts_with("_ZZL") ||
         has_substring(name, "_GLOBAL__N_") ||
         (name.starts_with("_ZN") && has_substring(name, "L"));
}

/// Without the suffix of a clone, as in f.cold.
std::string stem_of(const std::string& name) { return name.substr(0, name.find('.')); }

void add_functions(Elf* elf, GElf_Word table, std::map<std::uint64_t, Symbol>& symbols) {
  for_each_section(elf, of_type(table), [&](const GElf_Shdr& header, Elf_Data* data) {
    // Each file's local symbols follow its name.
    std::string_view file;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry) != nullptr; ++i) {
      const std::string_view name = string_at(elf, header.sh_link, entry.st_name);
      if (GELF_ST_TYPE(entry.st_info) == STT_FILE) file = name;
      if (GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_size == 0) continue;
      const bool is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL && may_be_file_local(name);
      Symbol& symbol = symbols[entry.st_value];
      // Of several names, the shortest is the one that people know.
      if (symbol.name.empty() || name.size() < symbol.name.size())
        symbol = {std::string(name), entry.st_value, entry.st_size,
                  std::string(is_local ? file : "")};
    }
  });
}

void forget_needless_files(std::map<std::uint64_t, Symbol>& symbols) {
  std::map<std::string, std::set<std::string>> files;
  for (const auto& [start, symbol] : symbols) {
    if (!symbol.local_to.empty()) files[stem_of(symbol.name)].insert(symbol.local_to);
  }
  for (auto& [start, symbol] : symbols) {
    if (!symbol.local_to.empty() && files[stem_of(symbol.name)].size() == 1) symbol.local_to = {};
  }
}

}  // namespace

struct CodeFile::Opened {
  explicit Opened(const fs::path& path) { std::tie(file, elf) = open_elf(path); }
  Opened(const Opened&) = delete;
  Opened& operator=(const Opened&) = delete;
  ~Opened() { elf_end(elf); }

  Descriptor file;
  Elf* elf = nullptr;
};

CodeFile::CodeFile(const fs::path& path) : path_(path), own_(std::make_unique<Opened>(path)) {
  std::tie(text_, text_start_) = section_named(own_->elf, ".text");
  if (section_named(own_->elf, ".debug_info").first.empty()) {
    for (const fs::path& place : places_of_symbols(own_->elf, path)) {
      if (!separate_ && os::exists(place)) separate_ = std::make_unique<Opened>(place);
    }
  }
  add_functions((separate_ ? separate_ : own_)->elf, SHT_SYMTAB, symbols_);
  add_functions(own_->elf, SHT_DYNSYM, symbols_);
  forget_needless_files(symbols_);
}

CodeFile::~CodeFile() = default;

InstructionKind CodeFile::kind_at(std::uint64_t address) const {
  const std::string_view code = is_in_text(address) ? text_.substr(address - text_start_) : "";
#ifdef __x86_64__
  if (code.starts_with('\x62')) return InstructionKind::avx512;
  if (code.starts_with("\xF3\x90")) return InstructionKind::spin_hint;
  if (code.starts_with("\xF3\xA4") || code.starts_with("\xF3\xAA"))
    return InstructionKind::repeated_byte;
#else
  // yield, wfe and isb.
  if (code.starts_with("\x3F\x20\x03\xD5") || code.starts_with("\x5F\x20\x03\xD5") ||
      code.starts_with("\xDF\x3F\x03\xD5"))
    return InstructionKind::spin_hint;
#endif
  return InstructionKind::other;
}

std::map<std::uint64_t, std::string> CodeFile::layout() const {
  std::map<std::uint64_t, std::string> names;
  for (const auto& [start, symbol] : symbols_) {
    if (is_in_text(start)) names[start - text_start_] = symbol.name;
  }
  return names;
}

const Symbol* CodeFile::symbol_at(std::uint64_t address) const {
  const auto after = symbols_.upper_bound(address);
  if (after == symbols_.begin()) return nullptr;
  const Symbol& symbol = std::prev(after)->second;
  return address - symbol.start < symbol.size ? &symbol : nullptr;
}

std::vector<SourceFrame> CodeFile::frames_at(std::uint64_t address) {
  if (!debug_)
    debug_ = std::make_unique<DebugInformation>((separate_ ? separate_ : own_)->elf, *this);
  return debug_->frames_at(address);
}

std::string CodeFile::source_line(const std::string& file, std::int64_t line) {
  const auto [entry, is_new] = sources_.try_emplace(file);
  std::error_code absent;
  if (is_new && fs::is_regular_file(file, absent) && write_time(file) <= write_time(path_))
    entry->second = split(read_or_empty(file), '\n');
  const Strings& lines = entry->second;
  return line > 0 && line <= std::ssize(lines) ? trim(lines[line - 1]) : "";
}

}  // namespace benched::os
