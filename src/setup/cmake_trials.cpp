#include "cmake_trials.h"

#include <nlohmann/json.hpp>
#include <regex>

#include "benched/base/unicode.h"
#include "benched/checkout/build.h"
#include "benched/model/json.h"

namespace benched {
namespace {

/// The first error, in one line, or else the missing package that it is about.
std::string cause_in(const std::string& log) {
  const std::size_t start = log.find("CMake Error");
  Strings words =
      split(replace_all(start != std::string::npos
                            ? log.substr(start, 1000)
                            : log.substr(log.size() - std::min<std::size_t>(log.size(), 300)),
                        "\n", " "),
            ' ');
  std::erase(words, "");
  const std::string text = valid_utf8(join(words, " "));
  static const std::regex missing(
      R"re(Could NOT find (\S+)|configuration file (?:provided by|for package) "([^"]+)")re");
  if (std::smatch found; std::regex_search(text, found, missing)) {
    const std::string name = found.str(1) + found.str(2);
    return fmt::format("the package {} is missing{}", name,
                       name == "benchmark" ? " (libbenchmark-dev on Debian)" : "");
  }
  if (matches_regex(
          "[Ff]ailed to clone|[Cc]ould not resolve host|download failed|Each download failed",
          log)) {
    static const std::regex address(R"(https?://[^\s'"]+)");
    std::smatch found;
    std::regex_search(log, found, address);
    return fmt::format("it could not download {}",
                       found.empty() ? "a dependency" : os::without_password(found.str()));
  }
  const std::string error =
      shorten(text.substr(0, std::min(text.find(" Call Stack"), text.find(" -- "))), 300);
  return matches_regex("does not contain a CMakeLists.txt|could not find requested file", error)
             ? error + " Are its submodules checked out?"
             : error;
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
  Trial trial{.settings = settings, .failure = log ? cause_in(*log) : "", .cache = tree.cache()};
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
