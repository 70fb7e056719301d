#pragma once

#include <map>
#include <optional>
#include <set>

#include "benched/os/binary.h"

/// Which functions of an x86-64 program call which. It needs no symbols, and decodes no
/// instructions: bytes seldom look like a call to the very start of a function by chance.
namespace benched::os {

class CallGraph {
 public:
  using Addresses = std::vector<std::uint64_t>;

  /// Nothing for another architecture, or without a table of its functions.
  static std::optional<CallGraph> of(const Binary& binary);

  /// The functions that take the address of this text.
  [[nodiscard]] Addresses users_of_text(std::string_view text) const;
  /// Whether anything leads to them but their neighbours, which are from the same source file.
  [[nodiscard]] bool is_used_from_afar(const Addresses& functions) const;

 private:
  CallGraph(const Binary& binary, Addresses starts);
  /// Its place in `starts_`.
  [[nodiscard]] std::size_t function_at(std::uint64_t address) const;

  const Binary* binary_;
  Addresses starts_;
  /// For each address, the functions that call it, and those that load it.
  std::multimap<std::uint64_t, std::size_t> callers_;
  std::multimap<std::uint64_t, std::size_t> loaders_;
};

}  // namespace benched::os
