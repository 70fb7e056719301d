#include "benched/os/call_graph.h"

#include <cstring>

namespace benched::os {
namespace {

/// Overloads that call each other lie within so many functions of each other.
constexpr std::size_t most_neighbours = 16;

std::uint64_t offset_at(std::string_view bytes, std::size_t at) {
  std::int32_t value = 0;
  std::memcpy(&value, bytes.data() + at, sizeof value);
  return static_cast<std::uint64_t>(std::int64_t{value});
}

}  // namespace

std::optional<CallGraph> CallGraph::of(const Binary& binary) {
  // The unwinder's index, in the one encoding that linkers use: after 12 bytes, a sorted pair of
  // offsets for each function.
  const std::string_view table = binary.section(".eh_frame_hdr");
  if (!binary.is_x86_64() || !table.starts_with("\x01\x1b\x03\x3b") || table.size() < 20)
    return std::nullopt;
  const std::uint64_t base = binary.address_of_section(".eh_frame_hdr");
  Addresses starts;
  for (std::size_t at = 12; at + 8 <= table.size(); at += 8)
    starts.push_back(base + offset_at(table, at));
  std::ranges::sort(starts);
  return CallGraph(binary, std::move(starts));
}

CallGraph::CallGraph(const Binary& binary, Addresses starts)
    : binary_(&binary), starts_(std::move(starts)) {
  // With room for the operands of the last instruction.
  const std::string code = std::string(binary.section(".text")) + std::string(5, '\0');
  const std::uint64_t base = binary.address_of_section(".text");
  for (std::size_t at = 0; at + 6 <= code.size(); ++at) {
    const std::uint64_t here = base + at;
    const auto call = [&](std::uint64_t target) {
      if (std::ranges::binary_search(starts_, target)) callers_.emplace(target, function_at(here));
    };
    const auto load = [&](std::uint64_t target) { loaders_.emplace(target, function_at(here)); };
    const auto opcode = static_cast<unsigned char>(code[at]);
    const auto operand = static_cast<unsigned char>(code[at + 1]);
    // call and jmp; a conditional and a short jump; lea from rip; two forms of mov that load an
    // absolute address.
    if (opcode == 0xE8 || opcode == 0xE9) call(here + 5 + offset_at(code, at + 1));
    if (opcode == 0x0F && (operand & 0xF0U) == 0x80) call(here + 6 + offset_at(code, at + 2));
    if (opcode == 0xEB)
      call(here + 2 + static_cast<std::uint64_t>(static_cast<std::int8_t>(operand)));
    if (opcode == 0x8D && (operand & 0xC7U) == 0x05) load(here + 6 + offset_at(code, at + 2));
    if (opcode == 0xC7 && operand == 0xC7) load(offset_at(code, at + 2));
    if (opcode == 0xBE || opcode == 0xBF) load(offset_at(code, at + 1));
  }
}

CallGraph::Addresses CallGraph::users_of_text(std::string_view text) const {
  const std::size_t offset = binary_->section(".rodata").find(text);
  Addresses users;
  if (offset == std::string_view::npos) return users;
  for (auto [load, end] = loaders_.equal_range(binary_->address_of_section(".rodata") + offset);
       load != end; ++load)
    users.push_back(starts_[load->second]);
  return users;
}

bool CallGraph::is_used_from_afar(const Addresses& functions) const {
  const auto is_near = [&](std::size_t index) {
    return std::ranges::any_of(functions, [&](std::uint64_t own) {
      const auto [low, high] = std::minmax({index, function_at(own)});
      return high - low <= most_neighbours;
    });
  };
  std::set<std::uint64_t> seen;
  for (Addresses open = functions; !open.empty();) {
    const std::uint64_t function = open.back();
    open.pop_back();
    if (!seen.insert(function).second) continue;
    // So does the start-up code with `main`.
    if (loaders_.contains(function)) return true;
    for (auto [call, end] = callers_.equal_range(function); call != end; ++call) {
      if (!is_near(call->second)) return true;
      open.push_back(starts_[call->second]);
    }
  }
  return false;
}

std::size_t CallGraph::function_at(std::uint64_t address) const {
  return std::max<std::ptrdiff_t>(std::ranges::upper_bound(starts_, address) - starts_.begin(), 1) -
         1;
}

}  // namespace benched::os
