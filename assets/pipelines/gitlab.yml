.benched:
  image: @IMAGE@
  variables:
    @SOURCE@
    DEBIAN_FRONTEND: noninteractive
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
    BENCHED_CONFIG: @CONFIG@
    BENCHED_RESULTS_DIR: git:benched-results
    CMAKE_C_COMPILER_LAUNCHER: ccache
    CMAKE_CXX_COMPILER_LAUNCHER: ccache
    CCACHE_MAXSIZE: 1G
    @COMPILER@
  cache:
    - key: benched-@PIN@
      paths: [.benched/program]
      when: always
    - key: benched-builds-$CI_JOB_NAME_SLUG
      paths: [.benched/cache]
      when: always
  before_script:
    - apt-get update -qq
    - apt-get install -y -qq ca-certificates git git-lfs @PACKAGES@
    - |
      @BAZEL@
      BENCHED_HOME=$PWD/.benched/program
      @INSTALL@
    - export PATH="$BENCHED_HOME/bin:/usr/lib/ccache:$PATH"
    - export CCACHE_DIR="$PWD/.benched/cache/ccache" BENCHED_CACHE_DIR="$PWD/.benched/cache"
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

benchmarks:gate:
  extends: .benched
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - base=origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    # In a fork's pipeline, origin is the fork, whose copy of that branch may be old.
    - target=origin
    - if [ "${CI_MERGE_REQUEST_PROJECT_ID:-}" != "${CI_PROJECT_ID:-}" ]; then target=${CI_MERGE_REQUEST_PROJECT_URL:-origin}; fi
    - git fetch "$target" "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$base" || base=$CI_MERGE_REQUEST_DIFF_BASE_SHA
    - touch benchmarks.md
    # The merge request's code has no use for the token.
    - env -u GITLAB_TOKEN benched ab "$base" --no-save --output benchmarks.xml --output benchmarks.md || status=$?
    - if [ -n "${GITLAB_TOKEN:-}" ]; then benched comment benchmarks.md || true; fi
    - if [ "${status:-0}" = 1 ]; then env -u GITLAB_TOKEN benched explain "$base" --budget 0.6s --output explain.html || true; fi
    - exit "${status:-0}"
  # The merge request's test summary shows each benchmark.
  artifacts:
    when: always
    paths: [benchmarks.md, explain.html]
    reports:
      junit: benchmarks.xml

benchmarks:history:
  extends: .benched
  script:
    - benched store pull
    # A failed run is stored too.
    - benched run --build --count || status=$?
    # What cannot be counted is timed against the commit before. The next job gives the verdict.
    - benched ab --uncounted || true
    - benched store push
    - exit "${status:-0}"

benchmarks:changes:
  extends: .benched
  needs: ["benchmarks:history"]
  script:
    - benched store pull
    # Times differ from one shared runner to the next, and counts do not.
    - @HISTORY_GATE@

@REPORT_JOB@:
  extends: .benched
  needs: ["benchmarks:history"]
  script:
    - benched store pull
    - benched report --format html --output public
  artifacts:
    paths: [public]
