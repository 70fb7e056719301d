#pragma once

#include "benched/os/code_file.h"
#include "benched/os/process.h"

/// The instructions of a function, as `objdump` writes them.
namespace benched::os {

struct Instruction {
  std::uint64_t address = 0;
  /// Without the addresses that differ from one link to the next.
  std::string text;
};

/// Throws where `objdump` is missing or fails.
std::vector<Instruction> disassemble(const fs::path& file, const Symbol& function,
                                     Launcher& launcher);

}  // namespace benched::os
