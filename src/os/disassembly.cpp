#include "benched/os/disassembly.h"

#include <regex>
#include <set>

#include "benched/base/error.h"

namespace benched::os {
namespace {

std::string without_addresses(std::string text, const Symbol& function) {
  // As in `jne 1189 <main+0x20>` and `lea 0xe9c(%rip),%rax # 2004 <table+0x4>`.
  const std::size_t name = text.find(" <");
  std::string target = name == std::string::npos ? "" : text.substr(name + 1);
  text.resize(std::min(name, text.size()));
  if (!target.empty()) {
    const std::size_t number = text.find_last_of(" \t,") + 1;
    if (std::strtoull(&text[number], nullptr, 16) - function.start < function.size) {
      target = "…";
    } else if (const std::size_t offset = target.rfind("+0x"); offset != std::string::npos) {
      target = target.substr(0, offset) + ">";
    }
    text.resize(number);
  }
  static const std::regex displacement(R"(-?0x[0-9a-f]+\(%rip\))");
  return join_known(
      {join(split_words(std::regex_replace(text, displacement, "…(%rip)")), " "), target}, " ");
}

/// Arm forms an address in two steps: `adrp` gives its page, and a later instruction adds the rest.
void blank_page_offsets(std::vector<Instruction>& instructions) {
  static const std::regex page(R"(^adrp (x\d+),)");
  static const std::regex offset(R"(^(?:add|ldr\w*|str\w*) \w+, \[?(x\d+), #(\w+))");
  std::set<std::string> registers_with_pages;
  for (Instruction& instruction : instructions) {
    std::smatch found;
    if (std::regex_search(instruction.text, found, page)) {
      registers_with_pages.insert(found[1]);
      instruction.text = found.str() + " …";
    } else if (std::regex_search(instruction.text, found, offset) &&
               registers_with_pages.erase(found[1]) > 0) {
      instruction.text.replace(found.position(2), found.length(2), "…");
    }
  }
}

}  // namespace

std::vector<Instruction> disassemble(const fs::path& file, const Symbol& function,
                                     Launcher& launcher) {
  const auto objdump = find_program("objdump");
  if (!objdump)
    throw input_error("objdump is not on the PATH; install it, as with `apt install binutils`");
  const Outcome outcome = launcher.run(
      {.arguments = {*objdump, "--disassemble", "--no-show-raw-insn", "--demangle",
                     fmt::format("--start-address={}", function.start),
                     fmt::format("--stop-address={}", function.start + function.size), file},
       .output = Output::capture});
  if (!outcome.succeeded()) throw system_error("objdump {}", outcome.explain());
  std::vector<Instruction> instructions;
  for (const std::string& line : split_lines(outcome.output)) {
    const std::size_t colon = line.find(":\t");
    if (colon != std::string::npos)
      instructions.push_back({std::strtoull(line.c_str(), nullptr, 16),
                              without_addresses(line.substr(colon + 2), function)});
  }
  blank_page_offsets(instructions);
  return instructions;
}

}  // namespace benched::os
