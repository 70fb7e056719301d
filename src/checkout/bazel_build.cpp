#include "benched/checkout/bazel_build.h"

#include <regex>

#include "benched/project/bazel.h"

namespace benched {
namespace {

std::string start_of(const BazelCommand& command, const fs::path& output_base) {
  return fmt::format("{} --output_base={}", command.program, single_quoted(output_base.native()));
}

void link_programs(const std::map<std::string, BazelProgram>& programs, const fs::path& folder) {
  os::create_folders(folder);
  for (const std::string& name : os::visible_names(folder)) {
    if (fs::is_symlink(folder / name)) fs::remove(folder / name);
  }
  for (const auto& [label, program] : programs) {
    save_bazel_program(program);
    std::string name = name_of_label(label);
    // Both //a/b:c and //a:b.c are a.b.c.
    while (fs::is_symlink(folder / name)) name += "_";
    fs::create_symlink(program.file, folder / name);
  }
}

}  // namespace

std::optional<BazelCommand> BazelCommand::parse(const std::string& command) {
  static const std::regex form(R"((\S*bazel\S*(?: +-\S+)*) +build +([^;&|\n]*)\$BENCHED_TARGETS)");
  const std::string line = trim(replace_all(command, "\\\n", " "));
  std::smatch parts;
  if (!line.ends_with("$BENCHED_TARGETS") || !std::regex_match(line, parts, form))
    return std::nullopt;
  return BazelCommand{parts[1], parts[2]};
}

Strings find_bazel_benchmarks(const BazelCommand& command, const fs::path& output_base, Build build,
                              os::Launcher& launcher) {
  const os::TemporaryFolder scratch;
  const fs::path answer = scratch.path() / "rules.xml";
  // Exit code 3 means that some packages did not load, which need not be the benchmarks'.
  build.process.arguments = {
      "/bin/sh", "-c",
      fmt::format("{} query --keep_going --output=xml {} >{}", start_of(command, output_base),
                  single_quoted(bazel_rules_query), single_quoted(answer.native()))};
  os::write_file(build.log, "");
  const os::Outcome outcome = run_logged(launcher, build.process, build.log);
  Strings labels = bazel_benchmark_labels(os::read_or_empty(answer));
  if (labels.empty() || outcome.exit_code() != 3) require_built(build, outcome);
  return labels;
}

void build_with_bazel(const BazelCommand& command, const BazelFolders& folders, Build build,
                      os::Launcher& launcher, const os::Heartbeat& heartbeat) {
  const Strings labels = find_bazel_benchmarks(command, folders.output_base, build, launcher);
  const fs::path links = build.process.working_directory / own_build_folder;
  if (labels.empty()) {
    link_programs({}, links);
    return;
  }
  const os::TemporaryFolder scratch;
  Strings quoted;
  Strings words;
  for (const std::string& label : labels) {
    quoted.push_back(fmt::format("\"{}\"", label));
    words.push_back(single_quoted(label));
  }
  // The user's own bazel-bin stays as it is, and a relink needs the objects that a cache had.
  const std::string options = fmt::format(
      "--disk_cache={} --experimental_convenience_symlinks=ignore --remote_download_outputs=all {}",
      single_quoted(folders.disk_cache.native()), command.options);
  build.process.arguments = {
      "/bin/sh", "-c",
      fmt::format(
          "{0} build {1} {2} && {0} aquery --output=jsonproto {1} {3} >{4}/actions && {0} info "
          "execution_root >{4}/root",
          start_of(command, folders.output_base), options, join(words, " "),
          single_quoted(fmt::format("mnemonic('CppLink|CppCompile', set({}))", join(quoted, " "))),
          single_quoted(scratch.path().native()))};
  build.continues_log = true;
  run_build(build, launcher, heartbeat);
  link_programs(read_bazel_actions(os::read_file(scratch.path() / "actions"),
                                   trim(os::read_file(scratch.path() / "root"))),
                links);
}

}  // namespace benched
