#include "benched/model/fingerprint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "benched/base/hash.h"
#include "benched/base/units.h"

namespace benched {
namespace {

constexpr std::array generating_globs{
    "-O*",        "-m*",       "-f*",       "-std=*",       "-stdlib=*",   "-pg",
    "--coverage", "--param=*", "-DNDEBUG*", "-D_GLIBCXX_*", "-D_LIBCPP_*", "-D_FORTIFY_SOURCE*"};
constexpr std::array cosmetic_globs{"-f*diagnostics*", "-f*-prefix-map=*", "-fmessage-length=*",
                                    "-fmax-errors=*",  "-f*-limit=*",      "-f*-depth=*",
                                    "-f*debug*",       "-f*record-*",      "-fansi-escape-codes",
                                    "-ftime-*",        "-frandom-seed=*",  "-fopt-info*"};

bool matches_any(const auto& globs, const std::string& flag) {
  return std::ranges::any_of(globs, [&](const char* glob) { return glob_match(glob, flag); });
}

/// Flags with the same key override each other.
std::string setting_key(const std::string& flag) {
  if (flag.starts_with("-O")) return "-O";
  if (has_substring(flag, "sanitize") || flag.starts_with("--param")) return flag;
  return replace_all(replace_all(split(flag, '=').front(), "-fno-", "-f"), "-mno-", "-m");
}

bool tells_origin(const std::string& define) {
  constexpr std::array words{"VERSION", "VER",    "COMMIT", "REVISION",  "REV", "GIT",
                             "SHA",     "BRANCH", "DATE",   "TIMESTAMP", "DIR", "PATH"};
  constexpr std::array globs{"*BUILD_ID=*", "*BUILD_NUMBER=*", "*BUILD_TIME=*",    "*BUILD_HOST=*",
                             "*=*/*",       "*=*<*>*",         "-DCMAKE_INTDIR=*", "*_EXPORTS"};
  const std::size_t equals = define.find('=');
  const auto is_telling = [&](const std::string& word) { return contains(words, word); };
  return matches_any(globs, define) ||
         (equals != std::string::npos &&
          std::ranges::any_of(split(to_upper(define.substr(2, equals - 2)), '_'), is_telling));
}

std::string short_image_id(const Executable& executable) {
  const auto id = executable.container.find("image_id");
  return id == executable.container.end() ? ""
                                          : replace_all(id->second, "sha256:", "").substr(0, 12);
}

/// In steps of 0.5, since the kernel keeps a varying part of the memory for itself.
double rounded_gibibytes(std::int64_t bytes) {
  return std::round(static_cast<double>(bytes) / (1 << 29)) / 2;
}

std::string half_gibibytes(std::int64_t bytes) {
  return fmt::format("{} GiB", rounded_gibibytes(bytes));
}

std::string leading_numbers(const std::string& version, std::size_t count) {
  Strings parts = split(version.substr(0, version.find_first_not_of("0123456789.")), '.');
  parts.resize(std::min(count, parts.size()));
  return join(parts, ".");
}

}  // namespace

Traits traits_of(const Machine& machine) {
  // Where the hardware is known, a limit that is absent is known to be absent.
  const std::string no_limit = machine.memory_bytes ? "none" : "";
  return {
      {"cpu_model", machine.cpu_model},
      {"cores", machine.cores ? std::to_string(*machine.cores) : ""},
      {"caches", machine.caches},
      {"architecture", machine.architecture},
      {"os", machine.os},
      {"distribution", split(machine.distribution, '.').front()},
      {"kernel", leading_numbers(machine.kernel, 2)},
      {"memory", machine.memory_bytes ? half_gibibytes(*machine.memory_bytes) : ""},
      {"cpu_limit", machine.cpu_limit ? fmt::format("{}", *machine.cpu_limit) : no_limit},
      {"memory_limit",
       machine.memory_limit_bytes ? half_gibibytes(*machine.memory_limit_bytes) : no_limit},
  };
}

Traits traits_of(const Executable& executable) {
  const auto listed = [](const Strings& words) {
    return words.empty() ? "none" : join(words, " ");
  };
  Strings requirements;
  for (const auto& [name, version] : executable.requirements) {
    requirements.push_back(version.empty() ? name : fmt::format("{}={}", name, version));
  }
  return {
      {"compiler", toolchain_name(executable)},
      {"build_type", to_lower(executable.build_type)},
      {"flags", executable.flags ? listed(code_generation_flags(*executable.flags)) : ""},
      {"sanitizers", executable.compiler.empty() ? "" : listed(executable.sanitizers)},
      {"requirements", join(requirements, " ")},
      {"variant", executable.variant},
      {"image", short_image_id(executable)},
  };
}

std::string describe_container(const Environment& environment) {
  for (const Executable& executable : environment.executables) {
    Labels facts = executable.container;
    if (facts.empty()) continue;
    const auto size = [&](const std::string& key) {
      const auto bytes = parse_number(facts[key]);
      return bytes ? key + " " + format_quantity(*bytes, "B") : "";
    };
    return join_known({fmt::format("{} ({})", facts["image"], short_image_id(executable)),
                       facts["platform"], facts["engine"], size("memory"), size("shm_size"),
                       facts["cpus"].empty() ? "" : "cpus " + facts["cpus"],
                       facts["swap"] == "unlimited" ? "swap not limited" : ""},
                      ", ");
  }
  return {};
}

std::optional<double> usable_gibibytes(const Machine& machine) {
  const auto bytes = machine.memory_limit_bytes ? machine.memory_limit_bytes : machine.memory_bytes;
  return bytes ? std::optional(rounded_gibibytes(*bytes)) : std::nullopt;
}

std::string describe_hardware(const Machine& machine) {
  const auto memory = usable_gibibytes(machine);
  return join_known({machine.cpu_model, machine.cores ? count_of(*machine.cores, "core") : "",
                     memory > 0 ? fmt::format("{} GiB", memory.value_or(0)) : "",
                     machine.distribution.empty() ? machine.os : machine.distribution},
                    ", ");
}

std::string fingerprint(const Traits& traits) {
  std::string text;
  for (const Trait& trait : traits) {
    if (!trait.value.empty()) text += fmt::format("{}={}\n", trait.field, trait.value);
  }
  return sha256(text).substr(0, 16);
}

std::string fingerprint(const Environment& environment) {
  std::set<std::string> different;
  for (const Executable& executable : environment.executables) {
    different.insert(fingerprint(traits_of(executable)));
  }
  if (different.size() == 1) return *different.begin();
  return fingerprint({{"executables", join({different.begin(), different.end()}, " ")}});
}

std::string toolchain_name(const Executable& executable) {
  // Python's feature releases count in the second number.
  const bool is_python = executable.compiler == "python" || executable.compiler == "pypy";
  return trim(executable.compiler + " " +
              leading_numbers(executable.compiler_version, is_python ? 2 : 1));
}

Strings toolchain_names(const Environment& environment) {
  Strings names;
  for (const Executable& executable : environment.executables) {
    const std::string name = trim(toolchain_name(executable) + " " + executable.build_type);
    if (!name.empty() && !contains(names, name)) names.push_back(name);
  }
  return names;
}

Strings code_generation_flags(const Strings& flags) {
  std::map<std::string, std::string> settings;
  for (const std::string& flag : flags) {
    if (matches_any(generating_globs, flag) && !matches_any(cosmetic_globs, flag)) {
      settings[setting_key(flag)] = flag;
    }
    if (flag.starts_with("-U")) settings.erase("-D" + flag.substr(2));
  }
  Strings kept;
  for (const auto& [key, flag] : settings) kept.push_back(flag);
  return kept;
}

Strings own_defines(const Strings& flags) {
  std::set<std::string> defines;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-D") && !matches_any(generating_globs, flag) && !tells_origin(flag))
      defines.insert(flag);
  }
  return {defines.begin(), defines.end()};
}

std::optional<bool> is_optimized(const Executable& executable) {
  if (!executable.flags) return std::nullopt;
  return std::ranges::any_of(code_generation_flags(*executable.flags), [](const std::string& flag) {
    return flag.starts_with("-O") && flag != "-O0" && flag != "-Og";
  });
}

}  // namespace benched
