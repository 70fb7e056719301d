#include "cmake_trials.h"

#include <nlohmann/json.hpp>
#include <regex>

#include "benched/base/unicode.h"
#include "benched/checkout/build.h"
#include "benched/model/json.h"

namespace benched {
namespace {

/// In one line, without its call stack.
std::string first_error_in(const std::string& log) {
  constexpr std::size_t longest = 300;
  const std::size_t start = log.find("CMake Error");
  std::string error = start != std::string::npos
                          ? log.substr(start, 1000)
                          : log.substr(log.size() - std::min(log.size(), longest));
  for (const char* next : {"\nCMake ", "\nCall Stack", "\n-- "})
    error = error.substr(0, error.find(next));
  Strings words = split(replace_all(error, "\n", " "), ' ');
  std::erase(words, "");
  return valid_utf8(join(words, " "));
}

/// What is missing, or else the error itself.
std::string cause_in(const std::string& log, const fs::path& root) {
  const std::string error = replace_all(first_error_in(log), root.native() + "/", "");
  std::smatch found;
  const auto finds = [&](const std::string& text, const char* pattern) {
    return std::regex_search(text, found, std::regex(pattern));
  };
  if (finds(
          error,
          R"re(Could NOT find (\S+)|configuration file (?:provided by|for package) "([^"]+)")re")) {
    const std::string name = found.str(1) + found.str(2);
    return fmt::format("the package {} is missing{}", name,
                       name == "benchmark" ? " (libbenchmark-dev on Debian)" : "");
  }
  if (finds(error, R"(source directory (.*) does not contain a CMakeLists)"))
    return fmt::format(
        "{} is empty. If it is a submodule, run: git submodule update --init --recursive",
        found.str(1));
  if (finds(error, R"(file DOWNLOAD.* for file: \[.*/([^/\]]+)\] .*status: \[[1-9])"))
    return fmt::format("it could not download {}", found.str(1));
  if (finds(log, "[Ff]ailed to clone|[Cc]ould not resolve host|download failed"))
    return fmt::format("it could not download {}", finds(log, R"(https?://[^\s'"]+)")
                                                       ? os::without_password(found.str())
                                                       : "a dependency");
  return shorten(error, 300) + (has_substring(error, "could not find requested file")
                                    ? " Are its submodules checked out?"
                                    : "");
}

std::pair<int, int> version_in(const std::string& text) {
  const Strings parts = split(text + ".", '.');
  return {parse_integer(parts[0]).value_or(0), parse_integer(parts[1]).value_or(0)};
}

}  // namespace

std::string configure_command(const std::string& start, const std::string& folder,
                              const Settings& settings) {
  std::string command = fmt::format("{} -B {}", start, shell_word(folder));
  for (const auto& [name, value] : settings)
    command += fmt::format(" \\\n  -D{}={}", shell_word(name), value);
  return command;
}

Trial CMakeTrials::configure(const Settings& settings) {
  const fs::path trace = scratch_.path() / "trace";
  std::string start = fmt::format("{} --trace-expand --trace-format=json-v1 --trace-redirect={}",
                                  start_, shell_word(trace));
  for (const std::string& name : leftovers_) start += " -U " + single_quoted(name);
  request_model(folder());
  os::remove_file(trace);
  const auto log = try_step(configure_command(start, folder(), settings), root_, launcher_, *sink_);

  const CMakeTree tree(folder());
  Trial trial{
      .settings = settings, .failure = log ? cause_in(*log, root_) : "", .cache = tree.cache()};
  if (!log) trial.benchmarks = benchmarks_among(read_model(folder()), tree);
  if (tree.compiler_fact("ID") == "GNU")
    trial.gcc_version = version_in(tree.compiler_fact("VERSION")).first;
  read_trace(trace, trial);
  for (const auto& [name, entry] : trial.cache) {
    const bool is_option =
        settings.contains(name) || contains(Strings{"BOOL", "STRING"}, entry.type);
    if (is_option && !name.starts_with("CMAKE_") && !contains(fixed_, name))
      leftovers_.insert(name);
  }
  return trial;
}

void CMakeTrials::read_trace(const fs::path& file, Trial& trial) const {
  for (const std::string& line : split_lines(os::read_or_empty(file))) {
    if (!has_substring(line, root_.native())) continue;
    const Json call = Json::parse(line, nullptr, false);
    if (!call.is_object() || !os::is_within(call.value("file", ""), root_)) continue;
    const std::string command = to_lower(call.value("cmd", ""));
    const Strings arguments = call.value("args", Strings());
    if (command == "cmake_minimum_required" && arguments.size() > 1)
      trial.least_cmake = std::max(trial.least_cmake, version_in(arguments[1]));
    if (command == "find_package" && !arguments.empty()) trial.packages.insert(arguments[0]);
    if ((command == "if" || command == "elseif") && !contains(arguments, "TARGET"))
      trial.conditions.insert(arguments.begin(), arguments.end());
  }
}

}  // namespace benched
