#include "benched/project/toolchain.h"

#include "benched/base/unicode.h"
#include "benched/model/fingerprint.h"
#include "benched/os/binary.h"
#include "benched/os/libraries.h"
#include "benched/project/bazel.h"
#include "benched/project/cmake_listing.h"

namespace benched {
namespace {

std::string version_after(const std::string& text, std::size_t start) {
  const Strings words = split_words(text.substr(start));
  if (words.empty()) return {};
  return words.front().substr(0, words.front().find_first_not_of("0123456789."));
}

/// Every program has a GCC note from the C library's start-up code, so Clang's counts first.
void read_compiler(const os::Binary& binary, Executable& facts) {
  constexpr std::string_view clang = "clang version ";
  for (const std::string& note : split(binary.section(".comment"), '\0')) {
    if (const std::size_t at = note.find(clang); at != std::string::npos) {
      facts.compiler = "clang";
      facts.compiler_version = version_after(note, at + clang.size());
      return;
    }
    if (note.starts_with("GCC: (")) {
      facts.compiler = "gcc";
      facts.compiler_version = version_after(note, note.find(')') + 1);
    }
  }
}

/// GCC puts its flags into the debug information. Clang does so only when asked.
std::optional<Strings> recorded_flags(const os::Binary& binary) {
  Strings words = split_words(binary.producer());
  std::erase_if(words, [](const std::string& word) { return !word.starts_with('-'); });
  return words.empty() ? std::nullopt : std::optional(words);
}

/// Any optimization leaves no function of the likes of `std::move`. But they
/// may be from a Google Benchmark that is linked in, if that has its own smallest functions too.
bool is_plainly_unoptimized(const os::Binary& binary) {
  const auto defined = binary.defined_symbols();
  const auto has = [&](const char* start) { return os::has_symbol(defined, start); };
  return std::ranges::any_of(
             std::array{"_ZSt7forwardI", "_ZSt4moveIR", "_ZnwmPv", "_ZSt11__addressofI",
                        "_ZSt19__iterator_categoryI", "_ZNK9benchmark5State7skippedEv"},
             has) &&
         !has("_ZNK9benchmark8internal11ThreadTimer7runningEv");
}

Strings sanitizers_in(const os::Binary& binary) {
  const auto imported = binary.imported_symbols();
  const auto defined = binary.defined_symbols();
  Strings found;
  for (const auto& [symbol, name] :
       {std::pair("__asan_init", "address"), std::pair("__msan_init", "memory"),
        std::pair("__tsan_init", "thread"), std::pair("__ubsan_handle_", "undefined")}) {
    if (os::has_symbol(imported, symbol) || os::has_symbol(defined, symbol))
      found.emplace_back(name);
  }
  return found;
}

}  // namespace

Executable Toolchains::describe(const fs::path& file) {
  Executable facts{.name = valid_utf8(file.filename().native())};
  const auto binary = os::Binary::open(file);
  if (!binary) return facts;
  read_compiler(*binary, facts);
  facts.sanitizers = sanitizers_in(*binary);
  if (const auto program = find_bazel_program(file)) {
    facts.build_type = program->mode;
    if (!program->flags.empty()) facts.flags = program->flags;
    return facts;
  }

  const CMakeTree* tree = tree_of(file);
  auto build = tree != nullptr ? tree->build_of(os::real_path(file)) : std::nullopt;
  if (!build) facts.flags = recorded_flags(*binary);
  if (tree == nullptr && !facts.flags && is_plainly_unoptimized(*binary))
    facts.flags = Strings{"-O0"};
  if (tree == nullptr || facts.flags) return facts;
  if (!build) build = tree->default_build();
  facts.build_type = build->build_type;
  facts.flags = build->flags;
  for (const auto& [target, flags] : build->linked)
    facts.linked_flags[target] =
        join_known({join(code_generation_flags(flags), " "), join(own_defines(flags), " ")}, " ");
  if (const std::string compiler = to_lower(tree->compiler_fact("ID")); !compiler.empty()) {
    facts.compiler = compiler == "gnu" ? "gcc" : compiler;
    facts.compiler_version = tree->compiler_fact("VERSION");
  }
  return facts;
}

const CMakeTree* Toolchains::tree_of(const fs::path& file) {
  const auto folder = CMakeTree::folder_above(os::real_path(file));
  return folder ? &trees_.try_emplace(*folder, *folder).first->second : nullptr;
}

std::string Toolchains::library_version(os::Launcher& launcher, const os::Process& process) {
  constexpr std::string_view prefix = "libbenchmark.so.";
  for (const fs::path& library : os::loaded_libraries(launcher, process)) {
    const std::string name = library.filename();
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  const CMakeTree* tree = tree_of(process.arguments.front());
  if (tree == nullptr) return {};
  if (const fs::path sources = tree->cached("benchmark_SOURCE_DIR");
      os::exists(sources / "include/benchmark/benchmark.h")) {
    for (const Strings& call :
         cmake_calls(os::read_or_empty(sources / "CMakeLists.txt"), "project")) {
      if (call.size() > 2 && call[1] == "VERSION") return call[2];
    }
  }
  if (tree->cached("benchmark_DIR").empty()) return {};
  return generated_setting(fs::path(tree->cached("benchmark_DIR")) / "benchmarkConfigVersion.cmake",
                           "PACKAGE_VERSION");
}

}  // namespace benched
