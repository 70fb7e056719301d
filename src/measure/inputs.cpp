#include "benched/measure/inputs.h"

#include "benched/base/hash.h"
#include "benched/measure/input_variables.h"
#include "benched/os/binary.h"
#include "benched/os/file_changes.h"
#include "benched/os/libraries.h"
#include "benched/os/memory_file.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

/// Files beyond this many share one digest, to keep the stored run small.
constexpr std::size_t most_named_files = 64;

bool is_below_any(const fs::path& file, std::initializer_list<const char*> folders) {
  return std::ranges::any_of(folders, [&](const char* one) { return os::is_within(file, one); });
}

std::string short_digest(const std::string& text) { return sha256(text).substr(0, 16); }

/// The real paths of the files and folders that the log names.
std::set<fs::path> files_in_log(const Strings& log) {
  std::set<fs::path> files;
  for (const std::string& line : log) {
    if (!line.starts_with('/') || is_below_any(line, {"/proc", "/sys"})) continue;
    std::error_code absent;
    if (fs::is_regular_file(line, absent) || os::is_folder(line)) files.insert(os::real_path(line));
  }
  return files;
}

/// Whether the log lacks some of what was read.
bool has_gaps(const Strings& lines) {
  return std::ranges::any_of(lines, [&](const std::string& line) {
    return line == inputs::unknown || (line.starts_with(inputs::starting) &&
                                       !contains(lines, inputs::started + line.substr(1)));
  });
}

class Describer {
 public:
  Describer(const Config& config, fs::path tree, Timestamp start)
      : config_(&config), secrets_(config.secrets()), tree_(std::move(tree)), start_(start) {}

  Labels describe(Target& target, const Strings& log) {
    Labels inputs{{settings_input, settings_of(target, log)}};
    if (has_gaps(log)) inputs[unknown_input];
    std::string others;
    for (const fs::path& file : files_in_log(log)) {
      const auto is_it = [&](const BuiltFile& own) { return os::real_path(own.path) == file; };
      if (std::ranges::any_of(target.own_files, is_it)) continue;
      // The file was written during the run, so the benchmark may have read its own earlier output.
      if (os::write_time(file) >= start_.time_since_epoch()) {
        inputs[unknown_input];
      } else if (inputs.size() > most_named_files || !is_own(file)) {
        others += fmt::format("{} {}\n", file.string(), digest_of(file, target));
      } else {
        inputs[os::relative_if_within(file, tree_)] = digest_of(file, target);
      }
    }
    inputs[other_files_input] = short_digest(others);
    return inputs;
  }

 private:
  [[nodiscard]] bool is_own(const fs::path& file) const {
    return is_projects_file(file, {tree_, config_->folder_of(config_->subject)});
  }

  const std::string& digest_of(const fs::path& file, Target& target) {
    std::error_code is_no_file;
    const bool is_kept =
        is_own(file) && static_cast<double>(fs::file_size(file, is_no_file)) <= config_->kept_bytes;
    std::string& digest = digests_[file];
    if (digest.empty()) digest = is_kept ? os::hash_file(file) : os::stamp_of(file);
    if (is_kept) target.input_files[file] = digest;
    return digest;
  }

  /// A digest of the target's arguments, and of the variables that the config sets or that it
  /// reads.
  [[nodiscard]] std::string settings_of(const Target& target, const Strings& log) const {
    const os::Process& process = target.process;
    Strings words = process.wrapper;
    words.insert(words.end(), process.arguments.begin() + 1, process.arguments.end());
    words.push_back(os::relative_if_within(process.working_directory, tree_));
    words.push_back(name_of(target.facts.isolation));
    for (const auto& [name, value] : process.variables) {
      if (contains(log, "$" + name) || os::variable(name).value_or("") != value)
        words.push_back(fmt::format("{}={}", name, value));
    }
    return short_digest(secrets_.mask(join(words, "\n")));
  }

  const Config* config_;
  os::Secrets secrets_;
  fs::path tree_;
  Timestamp start_;
  std::map<fs::path, std::string> digests_;
};

}  // namespace

/// The bytes of src/inputs, which the build embeds.
std::string_view inputs_library();

bool can_watch_inputs(const Target& target) {
  const auto binary = target.is_command ? nullptr : os::Binary::open(target.file);
  return binary && !binary->interpreter().empty() && target.facts.sanitizers.empty();
}

void watch_inputs(const Target& target, os::Process& process) {
  if (target.input_log.empty() && target.substitutes.empty()) return;
  static const os::MemoryFile library(inputs_library());
  os::Variables& variables = process.variables;
  os::preload(variables, library.path(), os::Position::last);
  // A helper program with AddressSanitizer would refuse to start with another library preloaded.
  variables["ASAN_OPTIONS"] =
      join_known({variables["ASAN_OPTIONS"], "verify_asan_link_order=0"}, ":");
  variables[inputs::log_variable] = target.input_log;
  std::string& list = variables[inputs::substitutes_variable];
  for (const auto& [file, other] : target.substitutes)
    list += fmt::format("{}\n{}\n", file.string(), other.string());
}

void OldInputs::give_to_old(Target& target) {
  target.substitutes = contents_;
  target.input_log = logs_.path() / std::to_string(++log_count_);
  os::write_file(target.input_log, "");
}

void OldInputs::give_to_new(Target& target) {
  give_to_old(target);
  for (auto& [file, content] : target.substitutes) content = file;
}

std::set<fs::path> OldInputs::read_as_today(const Target& target) {
  return files_in_log(split_lines(os::read_or_empty(target.input_log)));
}

void describe_inputs(std::vector<Target>& targets, const Config& config, const fs::path& tree,
                     Timestamp start) {
  Describer describer(config, tree, start);
  for (Target& target : targets) {
    // Most benchmarks of a program read the same.
    std::map<std::string, Labels> by_log;
    for (NamedBenchmarks& named : target.names) {
      const std::string log = std::exchange(named.input_log, "");
      if (log.empty()) continue;
      if (!by_log.contains(log)) by_log[log] = describer.describe(target, split_lines(log));
      for (std::optional<Measurement>& benchmark : named.benchmarks) {
        if (benchmark) benchmark->inputs = by_log[log];
      }
    }
  }
}

}  // namespace benched
