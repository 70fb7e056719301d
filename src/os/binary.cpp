#include "benched/os/binary.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <fstream>
#include <map>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "elf_file.h"

namespace benched::os {
namespace {

/// The dynamic table is searched for imports, the full one for definitions.
template <class Visit>
void for_each_symbol(Elf* elf, GElf_Word table, Visit visit) {
  for_each_section(elf, of_type(table), [&](const GElf_Shdr& header, Elf_Data* data) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      if ((symbol.st_shndx == SHN_UNDEF) == (table == SHT_DYNSYM))
        visit(string_at(elf, header.sh_link, symbol.st_name), symbol);
    }
  });
}

Binary::Symbols symbols_in(Elf* elf, GElf_Word table) {
  Binary::Symbols names;
  for_each_symbol(elf, table,
                  [&](std::string_view name, const GElf_Sym&) { names.push_back(name); });
  return names;
}

template <class Visit>
void for_each_dynamic_entry(Elf* elf, Visit visit) {
  for_each_section(elf, of_type(SHT_DYNAMIC), [&](const GElf_Shdr& header, Elf_Data* data) {
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) != nullptr; ++i) visit(header, entry);
  });
}

}  // namespace

std::unique_ptr<Binary> Binary::open(const fs::path& path) {
  auto [file, elf] = open_elf(path);
  auto binary = std::make_unique<Binary>(std::move(file), elf);
  GElf_Ehdr header;
  if (gelf_getehdr(elf, &header) == nullptr) return nullptr;
  bool is_program = header.e_type == ET_EXEC || !binary->interpreter().empty();
  for_each_dynamic_entry(elf, [&](const GElf_Shdr&, const GElf_Dyn& entry) {
    is_program = is_program || (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0);
  });
  return is_program ? std::move(binary) : nullptr;
}

Binary::~Binary() { elf_end(elf_); }

Binary::Symbols Binary::imported_symbols() const { return symbols_in(elf_, SHT_DYNSYM); }

Binary::Symbols Binary::defined_symbols() const { return symbols_in(elf_, SHT_SYMTAB); }

Strings Binary::needed_libraries() const {
  Strings names;
  for_each_dynamic_entry(elf_, [&](const GElf_Shdr& header, const GElf_Dyn& entry) {
    if (entry.d_tag != DT_NEEDED) return;
    names.emplace_back(string_at(elf_, header.sh_link, entry.d_un.d_val));
  });
  return names;
}

std::string_view Binary::section(std::string_view name) const {
  return section_named(elf_, name).first;
}

std::uint64_t Binary::address_of_section(std::string_view name) const {
  return section_named(elf_, name).second;
}

std::vector<std::uint64_t> Binary::addresses_of(std::string_view start) const {
  std::vector<std::uint64_t> addresses;
  for_each_symbol(elf_, SHT_SYMTAB, [&](std::string_view name, const GElf_Sym& symbol) {
    if (name.starts_with(start)) addresses.push_back(symbol.st_value);
  });
  return addresses;
}

int Binary::machine() const {
  GElf_Ehdr header;
  return gelf_getehdr(elf_, &header) != nullptr ? header.e_machine : EM_NONE;
}

std::uint64_t Binary::entry() const {
  GElf_Ehdr header;
  return gelf_getehdr(elf_, &header) != nullptr ? header.e_entry : 0;
}

std::string Binary::producer() const {
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin(file_.get(), DWARF_C_READ),
                                                      dwarf_end);
  Dwarf_Die entry;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
    const int language = dwarf_srclang(&entry);
    Dwarf_Attribute attribute;
    const char* text = dwarf_formstring(dwarf_attr(&entry, DW_AT_producer, &attribute));
    if (text != nullptr && (language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
                            language == DW_LANG_C_plus_plus_14)) {
      return text;
    }
  }
  return {};
}

std::string Binary::interpreter() const {
  const std::string_view path = section(".interp");
  return std::string(path.substr(0, path.find('\0')));
}

std::string hash_of_code(const fs::path& path) {
  auto [file, elf] = open_elf(path);
  return sha256(Binary(std::move(file), elf).section(".text"));
}

std::pair<std::int64_t, std::int64_t> code_and_data_size(const fs::path& path) {
  auto [file, elf] = open_elf(path);
  const Binary owner(std::move(file), elf);
  std::pair<std::int64_t, std::int64_t> sizes;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || (header.sh_flags & SHF_ALLOC) == 0) continue;
    ((header.sh_flags & SHF_EXECINSTR) != 0 ? sizes.first : sizes.second) +=
        static_cast<std::int64_t>(header.sh_size);
  }
  return sizes;
}

void copy_without_debug_information(const fs::path& from, const fs::path& to) {
  const auto [file, elf] = open_elf(from);
  GElf_Ehdr layout{};
  std::size_t names = 0;
  gelf_getehdr(elf, &layout);
  elf_getshdrstrndx(elf, &names);
  // The end of each hole by its start, and where the types of those sections are written.
  std::map<std::uint64_t, std::uint64_t> holes{{fs::file_size(from), fs::file_size(from)}};
  std::vector<std::uint64_t> types;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_PROGBITS ||
        (header.sh_flags & SHF_ALLOC) != 0 ||
        !string_at(elf, names, header.sh_name).starts_with(".debug_"))
      continue;
    holes[header.sh_offset] = header.sh_offset + header.sh_size;
    types.push_back(layout.e_shoff + elf_ndxscn(section) * layout.e_shentsize + sizeof(GElf_Word));
  }
  elf_end(elf);

  // A copy by the file system may share the original's blocks, and start with none in memory.
  std::ifstream original(from, std::ios::binary);
  std::ofstream copy(to, std::ios::binary);
  std::vector<char> buffer(std::size_t{1} << 18U);
  for (std::uint64_t at = 0; const auto& [start, end] : holes) {
    original.seekg(static_cast<std::streamoff>(at));
    copy.seekp(static_cast<std::streamoff>(at));
    for (; at < start; at += buffer.size()) {
      const auto size = static_cast<std::streamsize>(std::min(buffer.size(), start - at));
      copy.write(buffer.data(), original.read(buffer.data(), size).gcount());
    }
    at = end;
  }
  constexpr GElf_Word absent = SHT_NOBITS;
  for (const std::uint64_t type : types)
    copy.seekp(static_cast<std::streamoff>(type))
        .write(reinterpret_cast<const char*>(&absent), sizeof absent);
  copy.close();
  if (!copy || !original)
    throw system_error("cannot copy {} to {}: {}", from.string(), to.string(), last_error());
}

bool has_symbol(const Binary::Symbols& symbols, std::string_view part) {
  return std::ranges::any_of(symbols,
                             [&](std::string_view name) { return has_substring(name, part); });
}

}  // namespace benched::os
