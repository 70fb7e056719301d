#pragma once

#include <elfutils/libdw.h>

#include <set>

#include "benched/os/code_file.h"

namespace benched::os {

/// The DWARF of one file, of which it reads only the units that it is asked about.
class DebugInformation {
 public:
  /// The code's symbols and the ELF file must outlast it.
  DebugInformation(Elf* elf, const CodeFile& code);

  /// See `CodeFile::frames_at`.
  std::vector<SourceFrame> frames_at(std::uint64_t address);

 private:
  struct Range {
    std::uint64_t end = 0;
    Dwarf_Die entry{};
    /// For a unit: the one that has its functions, which is another under -gsplit-dwarf.
    Dwarf_Die contents{};
  };
  /// By their starts.
  using Ranges = std::map<std::uint64_t, Range>;

  static void add_ranges(Ranges& ranges, Dwarf_Die entry, Dwarf_Die contents = {});
  static Range* find(Ranges& ranges, std::uint64_t address);
  void add_functions_below(Dwarf_Die entry);
  void add_inlined(Dwarf_Die scope, Dwarf_Die& unit, std::uint64_t address,
                   std::vector<SourceFrame>& frames);

  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  const CodeFile* code_;
  Ranges units_;
  std::set<const void*> read_units_;
  Ranges functions_;
  /// For a function that is inlined in some places, its code elsewhere.
  std::map<const void*, const Symbol*> outlined_;
};

}  // namespace benched::os
