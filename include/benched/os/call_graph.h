#pragma once

#include <map>
#include <optional>
#include <set>

#include "benched/os/binary.h"

/// Which functions of a program call which. It needs no symbols, and no disassembler, which would
/// take seconds for each program: bytes seldom look like a call to the very start of a function by
/// chance.
namespace benched::os {

class CallGraph {
 public:
  using Addresses = std::vector<std::uint64_t>;

  /// Nothing but for x86-64 and arm64, or without a table of its functions.
  static std::optional<CallGraph> of(const Binary& binary);

  /// The functions that take the address of this text.
  [[nodiscard]] Addresses users_of_text(std::string_view text) const;
  /// Whether anything leads to them but their neighbours, which are from the same source file.
  [[nodiscard]] bool is_used_from_afar(const Addresses& functions) const;

 private:
  CallGraph(const Binary& binary, Addresses starts);
  void scan_x86();
  void scan_arm();
  void note_call(std::uint64_t from, std::uint64_t to);
  void note_load(std::uint64_t from, std::uint64_t address);
  /// Its place in `starts_`.
  [[nodiscard]] std::size_t function_at(std::uint64_t address) const;

  const Binary* binary_;
  Addresses starts_;
  /// For each address, the functions that call it, and those that load it.
  std::multimap<std::uint64_t, std::size_t> callers_;
  std::multimap<std::uint64_t, std::size_t> loaders_;
};

}  // namespace benched::os
