#include "benched/os/call_graph.h"

#include <elf.h>

#include <array>
#include <cstring>

namespace benched::os {
namespace {

/// Overloads that call each other lie within so many functions of each other.
constexpr std::size_t most_neighbours = 16;

template <class Number>
Number number_at(std::string_view bytes, std::size_t at) {
  Number value = 0;
  std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

/// The low `bits` of a word as a signed number, ready to add to an address.
std::uint64_t offset_in(std::uint64_t word, unsigned bits) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits));
}

std::uint64_t offset_at(std::string_view bytes, std::size_t at) {
  return offset_in(number_at<std::uint32_t>(bytes, at), 32);
}

}  // namespace

std::optional<CallGraph> CallGraph::of(const Binary& binary) {
  // The unwinder's index, in the one encoding that linkers use: after 12 bytes, a sorted pair of
  // offsets for each function.
  const std::string_view table = binary.section(".eh_frame_hdr");
  if ((binary.machine() != EM_X86_64 && binary.machine() != EM_AARCH64) ||
      !table.starts_with("\x01\x1b\x03\x3b") || table.size() < 20)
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
  binary.machine() == EM_X86_64 ? scan_x86() : scan_arm();
  note_load(binary.entry(), binary.entry());
}

void CallGraph::note_call(std::uint64_t from, std::uint64_t to) {
  if (std::ranges::binary_search(starts_, to)) callers_.emplace(to, function_at(from));
}

void CallGraph::note_load(std::uint64_t from, std::uint64_t address) {
  loaders_.emplace(address, function_at(from));
}

void CallGraph::scan_x86() {
  // With room for the operands of the last instruction.
  const std::string code = std::string(binary_->section(".text")) + std::string(5, '\0');
  const std::uint64_t base = binary_->address_of_section(".text");
  for (std::size_t at = 0; at + 6 <= code.size(); ++at) {
    const std::uint64_t here = base + at;
    const auto opcode = static_cast<unsigned char>(code[at]);
    const auto operand = static_cast<unsigned char>(code[at + 1]);
    // call and jmp; a conditional and a short jump; lea from rip; two forms of mov that load an
    // absolute address.
    if (opcode == 0xE8 || opcode == 0xE9) note_call(here, here + 5 + offset_at(code, at + 1));
    if (opcode == 0x0F && (operand & 0xF0U) == 0x80)
      note_call(here, here + 6 + offset_at(code, at + 2));
    if (opcode == 0xEB) note_call(here, here + 2 + offset_in(operand, 8));
    if (opcode == 0x8D && (operand & 0xC7U) == 0x05)
      note_load(here, here + 6 + offset_at(code, at + 2));
    if (opcode == 0xC7 && operand == 0xC7) note_load(here, offset_at(code, at + 2));
    if (opcode == 0xBE || opcode == 0xBF) note_load(here, offset_at(code, at + 1));
  }
}

void CallGraph::scan_arm() {
  const std::string_view code = binary_->section(".text");
  const std::uint64_t base = binary_->address_of_section(".text");
  // What adrp has put into each register. A later add makes an address of it.
  std::array<std::uint64_t, 32> pages{};
  for (std::size_t at = 0; at + 4 <= code.size(); at += 4) {
    const std::uint64_t here = base + at;
    const auto word = number_at<std::uint32_t>(code, at);
    const std::uint64_t distance = offset_in((word >> 5U << 2U) | (word >> 29U & 3U), 21);
    // b and bl; adr; adrp; add.
    if ((word & 0x7C000000U) == 0x14000000) note_call(here, here + 4 * offset_in(word, 26));
    if ((word & 0x9F000000U) == 0x10000000) note_load(here, here + distance);
    if ((word & 0x9F000000U) == 0x90000000)
      pages.at(word & 31U) = ((here >> 12U) + distance) << 12U;
    if ((word & 0xFFC00000U) == 0x91000000)
      note_load(here, pages.at(word >> 5U & 31U) + (word >> 10U & 0xFFFU));
  }
  // The address of `main` comes from a table, which the linker or the loader fills in.
  for (const std::string_view table : {binary_->section(".got"), binary_->section(".rela.dyn")}) {
    for (std::size_t at = 0; at + 8 <= table.size(); at += 8) {
      const auto address = number_at<std::uint64_t>(table, at);
      if (std::ranges::binary_search(starts_, address)) note_load(binary_->entry(), address);
    }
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
    // Whoever takes its address may call it, as the start-up code does with `main`.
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
