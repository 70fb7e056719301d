#include "pipelines.h"

#include <fmt/format.h>

namespace benched {
namespace {

constexpr const char* first_line = "# Written by `benched init`.";

constexpr const char* github_jobs = R"yaml(name: Benchmarks

on:
  pull_request:
  push:
    branches: [@BRANCH@]

permissions:
  contents: read

env:
  # A repository variable: where to download benched's .tar.gz.
  BENCHED_URL: ${{ vars.BENCHED_URL }}
  BENCHED_CONFIG: @CONFIG@

defaults:
  run:
    shell: bash

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
@PREPARE@
      - name: Measure against the base branch
        # The table goes to the job's summary.
        run: benched ab "origin/$GITHUB_BASE_REF" --no-save

  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      BENCHED_RESULTS_DIR: git:benched-results
    outputs:
      report: ${{ steps.upload.outcome }}
    steps:
@PREPARE@
      - name: Measure
        id: measure
        run: |
          benched store pull
          benched run --build
      - name: Store the run, a failed one too
        if: ${{ !cancelled() && steps.measure.outcome != 'skipped' }}
        run: benched store push
      - name: Make the report
        run: benched report --format html --output "$RUNNER_TEMP/report"
      - id: upload
        uses: @UPLOAD@
        with:
          path: ${{ runner.temp }}/report
      - name: Look for regressions that still stand
        run: benched changes --if-no-baseline pass
)yaml";

constexpr const char* github_prepare = R"yaml(      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          submodules: recursive
      - name: Install benched, and what the build needs
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq @PACKAGES@
          mkdir -p "$RUNNER_TEMP/benched"
          curl -fsSL "${BENCHED_URL:?set this repository variable}" |
            tar -xz --strip-components=1 -C "$RUNNER_TEMP/benched"
          echo "$RUNNER_TEMP/benched/bin" >>"$GITHUB_PATH")yaml";

constexpr const char* github_publish = R"yaml(
  publish:
    needs: history
    if: ${{ !cancelled() && needs.history.outputs.report == 'success' }}
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
)yaml";

constexpr const char* gitlab_jobs = R"yaml(.benched:
  image: debian:12
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
    BENCHED_CONFIG: @CONFIG@
    BENCHED_RESULTS_DIR: git:benched-results
  before_script:
    - apt-get update -qq
    - apt-get install -y -qq ca-certificates git @PACKAGES@
    - BENCHED_HOME=$(mktemp -d)
    # A CI/CD variable: where to download benched's .tar.gz.
    - curl -fsSL "${BENCHED_URL:?set this CI/CD variable}" | tar -xz --strip-components=1 -C "$BENCHED_HOME"
    - export PATH="$BENCHED_HOME/bin:$PATH"
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

benchmarks:gate:
  extends: .benched
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - benched ab "origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" --no-save --output benchmarks.xml
  # The merge request's test summary shows each benchmark.
  artifacts:
    when: always
    reports:
      junit: benchmarks.xml

benchmarks:history:
  extends: .benched
  script:
    - benched store pull
    # A failed run is stored too.
    - benched run --build || status=$?
    - benched store push
    - exit "${status:-0}"

benchmarks:changes:
  extends: .benched
  needs: ["benchmarks:history"]
  script:
    - benched store pull
    - benched changes --if-no-baseline pass

@REPORT_JOB@:
  extends: .benched
  needs: ["benchmarks:history"]
  script:
    - benched store pull
    - benched report --format html --output public
  artifacts:
    paths: [public]
)yaml";

constexpr const char* url_step =
    "Put benched's .tar.gz where the job can download it, and set the variable BENCHED_URL to "
    "that address.";
constexpr const char* artifact_step =
    "This project has a Pages site already, so the report is an artifact of the job.";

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
  std::string text = replace_all(github_jobs, "@PREPARE@", github_prepare);
  text = replace_all(text, "@UPLOAD@",
                     has_site ? "actions/upload-artifact@v6" : "actions/upload-pages-artifact@v4");
  text = replace_all(text, "@BRANCH@", fmt::format("{:?}", branch.empty() ? "main" : branch));
  return {repository.working_tree() / ".github/workflows/benched.yml",
          has_site ? text : text + github_publish,
          {url_step, has_site ? artifact_step
                              : "Under Settings > Pages, choose GitHub Actions as the source."}};
}

Pipeline gitlab_pipeline(const os::Repository& repository) {
  const fs::path main_file = repository.working_tree() / ".gitlab-ci.yml";
  const bool has_site = mentions_any(main_file, {"pages:"});
  Pipeline pipeline{
      main_file,
      replace_all(gitlab_jobs, "@REPORT_JOB@", has_site ? "benchmarks:report" : "pages"),
      {url_step, "Under Settings > CI/CD > Job token permissions, allow Git push requests."}};
  if (has_site) pipeline.next_steps.emplace_back(artifact_step);
  if (mentions_any(main_file, {":"})) {
    pipeline.file = repository.working_tree() / ".gitlab/benched.yml";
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
                       const fs::path& config_file, const Strings& packages) {
  Pipeline pipeline =
      service == CiService::github ? github_pipeline(repository) : gitlab_pipeline(repository);
  const std::string config =
      os::relative_if_within(os::real_path(config_file), repository.working_tree());
  pipeline.text =
      replace_all(pipeline.text, "@PACKAGES@", join_known({"curl", join(packages, " ")}, " "));
  pipeline.text = fmt::format("{} It is yours to edit.\n{}", first_line,
                              replace_all(pipeline.text, "@CONFIG@", fmt::format("{:?}", config)));
  return pipeline;
}

}  // namespace benched
