#include "pipelines.h"

#include <fmt/format.h>

#include "pipeline_templates.h"

namespace benched {
namespace {

constexpr const char* first_line = "# Written by `benched init`.";

constexpr const char* history_gate =
    "benched changes --fail-if instructions:2% --if-no-baseline pass";

constexpr const char* source_step =
    "Say where the jobs get benched: run this again with --from https://HOST/benched.git@COMMIT or "
    "--from https://HOST/benched.tar.gz. Until then they fail.";
constexpr const char* artifact_step =
    "This project has a Pages site already, so the report is an artifact of the job.";

/// Further lines of `part` are indented as the placeholder's own line is. Without any, that
/// line goes.
std::string filled(std::string text, const std::string& name, std::string_view part) {
  const std::string mark = "@" + name + "@";
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
    const std::size_t line = text.rfind('\n', at) + 1;
    const std::string margin(text.find_first_not_of(' ', line) - line, ' ');
    const std::string lines = replace_all(trim(part), "\n", "\n" + margin);
    if (lines.empty()) {
      at = line;
      text.erase(line, margin.size() + mark.size() + 1);
      continue;
    }
    text.replace(at, mark.size(), lines);
    at += lines.size();
  }
  return text;
}

/// What a system's packages offer.
struct System {
  const char* image;
  std::pair<int, int> cmake;
  /// The version of the plain `g++`, and the oldest and newest of each compiler's packages.
  int usual_gcc;
  std::pair<int, int> gcc;
  std::pair<int, int> clang;

  [[nodiscard]] bool has_compiler(const Needs& needs) const {
    const auto [oldest, newest] = needs.compiler == "clang" ? clang : gcc;
    return needs.compiler_version == 0 ||
           (oldest <= needs.compiler_version && needs.compiler_version <= newest);
  }
};

constexpr std::array images{System{"debian:12", {3, 25}, 12, {11, 12}, {13, 16}},
                            System{"debian:13", {3, 31}, 14, {12, 14}, {17, 19}},
                            System{"ubuntu:24.04", {3, 28}, 13, {9, 14}, {14, 20}},
                            System{"ubuntu:26.04", {4, 2}, 15, {13, 15}, {18, 21}}};
constexpr System github_runner{"ubuntu-24.04", {3, 31}, 13, {9, 14}, {14, 20}};

/// Of those that suit, the first whose own compiler is no older than the user's.
const System& image_for(const Needs& needs) {
  return *std::ranges::max_element(images, {}, [&](const System& system) {
    return std::tuple(system.has_compiler(needs), system.cmake >= needs.cmake,
                      std::min(system.usual_gcc, needs.usual_gcc));
  });
}

Strings steps_for(const System& system, const Needs& needs) {
  Strings steps;
  if (system.cmake < needs.cmake)
    steps.push_back(
        fmt::format("The project needs CMake {}.{}, which {} lacks. Add a step that installs it.",
                    needs.cmake.first, needs.cmake.second, system.image));
  if (!system.has_compiler(needs))
    steps.push_back(fmt::format(
        "The project needs {}-{}, which {} lacks. Add a source of it before `apt-get install`.",
        needs.compiler, needs.compiler_version, system.image));
  if (!needs.others.empty())
    steps.push_back(
        fmt::format("The build looks for {}. Add the packages that it needs to the line with "
                    "`apt-get install`.",
                    join_some(needs.others)));
  return steps;
}

std::string packages_for(const Needs& needs, CiService service) {
  Strings packages = needs.packages;
  if (!needs.compiler.empty())
    add_once(packages,
             needs.compiler +
                 (needs.compiler_version > 0 ? fmt::format("-{}", needs.compiler_version) : ""));
  if (needs.has_bazel && service == CiService::gitlab) packages.emplace_back("npm");
  return "ccache curl valgrind " + join(packages, " ");
}

bool mentions_any(const fs::path& file, const Strings& marks) {
  const std::string text = os::read_or_empty(file);
  return !text.starts_with(first_line) && std::ranges::any_of(marks, [&](const std::string& mark) {
    return has_substring(text, mark);
  });
}

/// Publishing the report would replace that site.
bool has_github_pages(const os::Repository& repository) {
  const fs::path folder = repository.working_tree() / ".github/workflows";
  return repository.find_here_or_at_origin("gh-pages") ||
         os::exists(repository.working_tree() / "CNAME") ||
         os::exists(repository.working_tree() / "docs/CNAME") ||
         std::ranges::any_of(os::visible_names(folder), [&](const std::string& name) {
           return mentions_any(folder / name, {"deploy-pages", "gh-pages", "gh-deploy"});
         });
}

Pipeline github_pipeline(const os::Repository& repository) {
  const bool has_site = has_github_pages(repository);
  const std::string branch = repository.default_branch();
  std::string jobs = filled(std::string(github_template()), "PREPARE", github_prepare_template());
  jobs = filled(jobs, "KEEP_BUILDS", github_keep_builds_template());
  jobs = filled(jobs, "UPLOAD",
                has_site ? "actions/upload-artifact@v7" : "actions/upload-pages-artifact@v5");
  jobs = filled(jobs, "BRANCH", fmt::format("{:?}", branch.empty() ? "main" : branch));
  if (!has_site) jobs += github_publish_template();
  const fs::path folder = repository.working_tree() / ".github/workflows";
  return {
      {{folder / "benched.yml", jobs},
       {folder / "benched-comment.yml", std::string(github_comment_template())}},
      {has_site ? artifact_step : "Under Settings > Pages, choose GitHub Actions as the source."}};
}

Pipeline gitlab_pipeline(const os::Repository& repository) {
  const fs::path main_file = repository.working_tree() / ".gitlab-ci.yml";
  const bool has_site = mentions_any(main_file, {"pages:"});
  Pipeline pipeline{{{main_file, filled(std::string(gitlab_template()), "REPORT_JOB",
                                        has_site ? "benchmarks:report" : "pages")}},
                    {"Under Settings > CI/CD > Job token permissions, allow Git push requests. "
                     "That needs GitLab 18.4.",
                     "For comments, put an access token with the scope `api` and the role Reporter "
                     "in the CI/CD variable GITLAB_TOKEN: masked, and not protected."}};
  if (has_site) pipeline.next_steps.emplace_back(artifact_step);
  if (mentions_any(main_file, {":"})) {
    pipeline.files.front().first = repository.working_tree() / ".gitlab/benched.yml";
    pipeline.next_steps.emplace_back(
        "Add `include: .gitlab/benched.yml` to .gitlab-ci.yml. Its jobs are in the stage `test`.");
    if (!mentions_any(main_file, {"merge_request_event"}))
      pipeline.next_steps.emplace_back(
          "Add `workflow: rules` with `- if: $CI_PIPELINE_SOURCE == \"merge_request_event\"` and "
          "one for your branches. Otherwise your own jobs and the gate are two pipelines, of which "
          "only one blocks a merge.");
  }
  return pipeline;
}

}  // namespace

Pipeline make_pipeline(CiService service, const os::Repository& repository,
                       const fs::path& config_file, const Needs& needs,
                       const ProgramSource& source) {
  Pipeline pipeline =
      service == CiService::github ? github_pipeline(repository) : gitlab_pipeline(repository);
  const std::string config =
      os::relative_if_within(os::real_path(config_file), repository.working_tree());
  const System& system = service == CiService::github ? github_runner : image_for(needs);
  const bool is_archive = source.kind == ProgramSource::Kind::archive;
  const char* pin_name = is_archive ? "BENCHED_SHA256" : "BENCHED_COMMIT";
  const std::vector<std::pair<std::string, std::string>> parts{
      {"INSTALL_STEPS", std::string(github_install_template())},
      {"INSTALL", std::string(is_archive ? archive_install_script() : commit_install_script())},
      {"PIN", service == CiService::github ? fmt::format("${{{{ env.{} }}}}", pin_name)
                                           : fmt::format("${}", pin_name)},
      {"HISTORY_GATE", history_gate},
      {"PACKAGES", packages_for(needs, service)},
      {"IMAGE", system.image},
      // GitHub's runners have it.
      {"BAZEL", needs.has_bazel ? "npm install --global @bazel/bazelisk" : ""},
      {"COMPILER",
       needs.has_bazel
           ? "# Not through ccache, which cannot write in Bazel's sandbox.\nCC: /usr/bin/gcc"
           : ""},
      {"CONFIG", fmt::format("{:?}", config)},
      {"SOURCE", fmt::format("BENCHED_URL: {:?}\n{}: {:?}", source.url, pin_name, source.pin)}};
  for (auto& [file, text] : pipeline.files) {
    for (const auto& [name, part] : parts) text = filled(text, name, part);
    text = fmt::format("{} It is yours to edit.\n{}", first_line, text);
  }
  std::ranges::move(steps_for(system, needs), std::back_inserter(pipeline.next_steps));
  if (source.url.empty()) pipeline.next_steps.insert(pipeline.next_steps.begin(), source_step);
  return pipeline;
}

}  // namespace benched
