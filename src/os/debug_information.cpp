#include "debug_information.h"

#include <dwarf.h>

namespace benched::os {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

std::string attribute_text(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  return text_of(dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute)));
}

Dwarf_Word attribute_number(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

/// Stands for the function that this is a copy of.
const void* origin_of(Dwarf_Die& entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die origin{};
  dwarf_formref_die(dwarf_attr(&entry, DW_AT_abstract_origin, &attribute), &origin);
  return origin.addr;
}

std::string whole_path(Dwarf_Die& unit, const char* file) {
  if (file == nullptr) return {};
  return (fs::path(attribute_text(unit, DW_AT_comp_dir)) / file).lexically_normal();
}

void for_each_child(Dwarf_Die parent, const auto& visit) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child))
    visit(child);
}

}  // namespace

DebugInformation::DebugInformation(Elf* elf, const CodeFile& code)
    : dwarf_(dwarf_begin_elf(elf, DWARF_C_READ, nullptr), dwarf_end), code_(&code) {
  // Clang writes no index of the units' addresses.
  Dwarf_Die entry;
  Dwarf_Die split;
  std::uint8_t type = 0;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, &type, &entry, &split) == 0;)
    add_ranges(units_, entry, type == DW_UT_skeleton && split.addr != nullptr ? split : entry);
}

void DebugInformation::add_ranges(Ranges& ranges, Dwarf_Die entry, Dwarf_Die contents) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
    // What the linker has dropped is said to be at 0.
    if (start > 1 && end > start) ranges.emplace(start, Range{end, entry, contents});
  }
}

DebugInformation::Range* DebugInformation::find(Ranges& ranges, std::uint64_t address) {
  const auto after = ranges.upper_bound(address);
  if (after == ranges.begin() || std::prev(after)->second.end <= address) return nullptr;
  return &std::prev(after)->second;
}

void DebugInformation::add_functions_below(Dwarf_Die entry) {
  for_each_child(entry, [&](Dwarf_Die child) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    if (dwarf_tag(&child) == DW_TAG_subprogram &&
        dwarf_ranges(&child, 0, &base, &start, &end) > 0) {
      add_ranges(functions_, child);
      outlined_.emplace(origin_of(child), code_->symbol_at(start));
    }
    add_functions_below(child);
  });
}

void DebugInformation::add_inlined(Dwarf_Die scope, Dwarf_Die& unit, std::uint64_t address,
                                   std::vector<SourceFrame>& frames) {
  for_each_child(scope, [&](Dwarf_Die child) {
    if (dwarf_tag(&child) == DW_TAG_subprogram || dwarf_haspc(&child, address) != 1) return;
    const std::string name = attribute_text(child, DW_AT_name);
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
      Dwarf_Files* files = nullptr;
      dwarf_getsrcfiles(&unit, &files, nullptr);
      frames.back().file = whole_path(
          unit, dwarf_filesrc(files, attribute_number(child, DW_AT_call_file), nullptr, nullptr));
      frames.back().line = static_cast<std::int64_t>(attribute_number(child, DW_AT_call_line));
      const std::string mangled = attribute_text(child, DW_AT_linkage_name);
      frames.push_back({outlined_[origin_of(child)], mangled.empty() ? name : mangled,
                        whole_path(unit, dwarf_decl_file(&child))});
    }
    add_inlined(child, unit, address, frames);
  });
}

std::vector<SourceFrame> DebugInformation::frames_at(std::uint64_t address) {
  std::vector<SourceFrame> frames{{code_->symbol_at(address)}};
  Range* unit = find(units_, address);
  if (unit == nullptr) return frames;
  if (read_units_.insert(unit->entry.addr).second) add_functions_below(unit->contents);
  if (const Range* function = find(functions_, address))
    add_inlined(function->entry, unit->entry, address, frames);
  Dwarf_Line* line = dwarf_getsrc_die(&unit->entry, address);
  int number = 0;
  dwarf_lineno(line, &number);
  frames.back().file = whole_path(unit->entry, dwarf_linesrc(line, nullptr, nullptr));
  frames.back().line = number;
  return frames;
}

}  // namespace benched::os
