#include "benched/os/pad_object.h"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "benched/base/error.h"

namespace benched::os {
namespace {

/// SHF_GNU_RETAIN, which older headers lack.
constexpr Elf64_Xword retained = 1U << 21U;

template <class Struct>
std::string_view bytes_of(const Struct& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

std::size_t placement_span() { return std::min(getpagesize(), 16 << 10); }

std::string pad_object(const fs::path& program, const Padding& padding) {
  Elf64_Ehdr model{};
  std::ifstream(program, std::ios::binary).read(reinterpret_cast<char*>(&model), sizeof model);
  if (model.e_ident[EI_CLASS] != ELFCLASS64)
    throw input_error("{} is not a 64-bit program", program.string());

  std::vector<Elf64_Shdr> sections(1);
  std::string names(1, '\0');
  std::string file(sizeof model, '\0');
  const auto add = [&](const std::string& name, Elf64_Word type, Elf64_Xword flags,
                       std::size_t size) {
    sections.push_back({.sh_name = static_cast<Elf64_Word>(names.size()),
                        .sh_type = type,
                        .sh_flags = flags,
                        .sh_offset = file.size(),
                        .sh_size = size,
                        .sh_addralign = flags == 0 ? 1 : placement_span()});
    names += name + '\0';
    file.append((size + fetch_block - 1) / fetch_block * fetch_block, '\0');
  };
  // Compilers set apart what they take to run once, seldom or often.
  for (const char* name : {".text", ".text.unlikely", ".text.startup", ".text.hot"})
    add(name, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR | retained, padding.code);
  add(".rodata", SHT_PROGBITS, SHF_ALLOC | retained, padding.data);
  add(".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | retained, padding.data);
  add(".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | retained, padding.data);
  // Without it, the stack would become executable.
  add(".note.GNU-stack", SHT_PROGBITS, 0, 0);
  add(".shstrtab", SHT_STRTAB, 0, 0);
  sections.back().sh_size = names.size();
  file += names;
  file.resize((file.size() + 7) / 8 * 8);

  Elf64_Ehdr header{.e_type = ET_REL,
                    .e_machine = model.e_machine,
                    .e_version = EV_CURRENT,
                    .e_shoff = file.size(),
                    .e_flags = model.e_flags,
                    .e_ehsize = sizeof model,
                    .e_shentsize = sizeof(Elf64_Shdr),
                    .e_shnum = static_cast<Elf64_Half>(sections.size()),
                    .e_shstrndx = static_cast<Elf64_Half>(sections.size() - 1)};
  std::ranges::copy(model.e_ident, std::begin(header.e_ident));
  header.e_ident[EI_OSABI] = ELFOSABI_GNU;
  file.replace(0, sizeof header, bytes_of(header));
  for (const Elf64_Shdr& section : sections) file += bytes_of(section);
  return file;
}

}  // namespace benched::os
