#include "benched/formats/symbols.h"

#include <cxxabi.h>

#include <filesystem>
#include <memory>
#include <regex>

#include "benched/base/unicode.h"
#include "benched/os/memory_file.h"

namespace benched {
namespace {

/// Templates of the standard library are compiled into the program itself.
bool is_library_symbol(const std::string& symbol) {
  static const std::regex start(
      "_ZZ?N?[KRO]*(S[tabsiod]|9__gnu_cxx|9benchmark(5State|8internal|7Fixture3Run|[0-9]+[A-Za-z]+"
      "CPUUsage))");
  // The body of a benchmark may be inlined into the last.
  return symbol == "(below main)" || symbol == "_start" ||
         (std::regex_search(symbol, start, std::regex_constants::match_continuous) &&
          !symbol.starts_with("_ZN9benchmark8internal15LambdaBenchmark"));
}

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      &std::free);
  std::string text = name ? name.get() : symbol;
  for (const auto& [from, to] : std::to_array<std::pair<const char*, const char*>>(
           {{"(anonymous namespace)::", ""},
            {"[abi:cxx11]", ""},
            {"std::__cxx11::", "std::"},
            {"std::__1::", "std::"},
            {"std::basic_string<char, std::char_traits<char>, std::allocator<char> >",
             "std::string"}}))
    text = replace_all(text, from, to);
  return text;
}

}  // namespace

bool is_library_object(const std::string& object) {
  // benched loads its own from memory.
  if (os::is_memory_file(object)) return true;
  const std::string_view name = std::string_view(object).substr(object.rfind('/') + 1);
  return std::ranges::any_of(
      std::array{"libc.",       "libc-",       "libm.",       "libm-",         "libmvec.",
                 "libstdc++.",  "libc++",      "libgcc_s.",   "libunwind.",    "libpthread",
                 "ld-",         "linux-vdso.", "libgomp.",    "libomp.",       "libiomp5.",
                 "libtcmalloc", "libmimalloc", "libjemalloc", "libbenchmark.", "vgpreload",
                 probe_name},
      [&](const char* start) { return name.starts_with(start); });
}

bool is_system_header(const std::string& file) {
  return file.starts_with("/usr/include/") || file.ends_with("/benchmark/benchmark.h") ||
         std::ranges::any_of(std::array{"/include/c++/", "/lib/gcc/", "/lib/clang/"},
                             [&](const char* folder) { return has_substring(file, folder); });
}

bool is_allocator(const std::string& name) {
  return name.starts_with("operator new") || name.starts_with("operator delete") ||
         contains(std::array{"malloc", "calloc", "realloc", "free", "aligned_alloc", "memalign",
                             "posix_memalign"},
                  name.starts_with("tc_") || name.starts_with("mi_") ? name.substr(3) : name);
}

std::string add_function(Profile& profile, const std::string& symbol, const std::string& object,
                         const std::string& local_to) {
  const std::string file = object.empty() ? "memory" : std::filesystem::path(object).filename();
  // An address in place of a name would differ between two builds.
  const bool is_unnamed = symbol.starts_with("0x") || symbol.empty();
  // As in f.isra.0, f.cold and memcpy@@GLIBC_2.14.
  const std::size_t suffix = symbol.find_first_of(".@", 1);
  std::string name =
      is_unnamed ? "(code without a symbol in " + file + ")" : demangled(symbol.substr(0, suffix));
  name = valid_utf8(local_to.empty() ? name : name + file_mark + local_to);
  Function& function = profile.functions[name];
  function.is_library = is_library_object(object) || is_library_symbol(symbol);
  function.is_cloned = function.is_cloned || (suffix != std::string::npos && symbol[suffix] == '.');
  function.object = object;
  return name;
}

}  // namespace benched
