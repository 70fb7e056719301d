#pragma once

#include <fcntl.h>
#include <gelf.h>

#include "benched/os/files.h"

/// The loops over an ELF file that libelf leaves to its users.
namespace benched::os {

/// Calls `visit(header, data)` for each section that `wanted(header)` accepts.
template <class Wanted, class Visit>
void for_each_section(Elf* elf, Wanted wanted, Visit visit) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || !wanted(header)) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    if (data != nullptr && data->d_buf != nullptr) visit(header, data);
  }
}

inline auto of_type(GElf_Word type) {
  return [type](const GElf_Shdr& header) { return header.sh_type == type; };
}

inline std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

/// Its content and its address.
inline std::pair<std::string_view, std::uint64_t> section_named(Elf* elf, std::string_view name) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  std::pair<std::string_view, std::uint64_t> found;
  for_each_section(
      elf, [&](const GElf_Shdr& header) { return string_at(elf, names, header.sh_name) == name; },
      [&](const GElf_Shdr& header, Elf_Data* data) {
        found = {{static_cast<const char*>(data->d_buf), data->d_size}, header.sh_addr};
      });
  return found;
}

inline std::pair<Descriptor, Elf*> open_elf(const fs::path& path) {
  elf_version(EV_CURRENT);
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Elf* elf = elf_begin(file.get(), ELF_C_READ_MMAP, nullptr);
  return {std::move(file), elf};
}

}  // namespace benched::os
