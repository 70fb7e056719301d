name: Benchmarks

on:
  pull_request:
  # A merge queue waits for a required check. Each pull request has passed it, so it is skipped there.
  merge_group:
  push:
    branches: [@BRANCH@]

permissions:
  contents: read

env:
  @SOURCE@
  BENCHED_CONFIG: @CONFIG@
  CMAKE_C_COMPILER_LAUNCHER: ccache
  CMAKE_CXX_COMPILER_LAUNCHER: ccache
  CCACHE_MAXSIZE: 1G
  @COMPILER@

defaults:
  run:
    shell: bash

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    concurrency:
      group: benched-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          submodules: recursive
          lfs: true
          persist-credentials: false
      - name: Fetch the base's LFS files
        env:
          TOKEN: ${{ github.token }}
        run: |
          git -c "credential.helper=!f() { echo username=x-access-token; echo password=\$TOKEN; }; f" \
            lfs fetch origin "$(git merge-base HEAD "origin/$GITHUB_BASE_REF")"
      @PREPARE@
      - name: Measure against the base branch
        id: gate
        run: |
          touch "$RUNNER_TEMP/result.md"
          benched ab "origin/$GITHUB_BASE_REF" --no-save --output "$RUNNER_TEMP/result.md"
      - name: Comment
        # A fork's job may not write, so benched-comment.yml does this for it.
        if: ${{ !cancelled() && steps.gate.outcome != 'skipped' && github.event.pull_request.head.repo.full_name == github.repository }}
        continue-on-error: true
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benched comment "$RUNNER_TEMP/result.md"
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        continue-on-error: true
        uses: actions/upload-artifact@v7
        with:
          name: benched-result
          path: ${{ runner.temp }}/result.md
          overwrite: true
      - name: Find the functions that got slower
        if: ${{ !cancelled() && steps.gate.outcome == 'failure' }}
        continue-on-error: true
        run: benched explain "origin/$GITHUB_BASE_REF" --budget 0.6s --output "$RUNNER_TEMP/explain.html"
      - if: ${{ !cancelled() && steps.gate.outcome == 'failure' }}
        uses: actions/upload-artifact@v7
        with:
          name: benched-explain
          path: ${{ runner.temp }}/explain.html
          if-no-files-found: ignore
          overwrite: true
      @KEEP_BUILDS@

  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      BENCHED_RESULTS_DIR: git:benched-results
    outputs:
      report: ${{ steps.upload.outcome }}
      artifact: report-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          submodules: recursive
          lfs: true
      @PREPARE@
      - name: Measure
        id: measure
        run: |
          benched store pull
          benched run --build --count
      - name: Time what cannot be counted, against the commit before
        # The last step gives the verdict.
        continue-on-error: true
        run: benched ab --uncounted
      - name: Store the run, a failed one too
        if: ${{ !cancelled() && steps.measure.outcome != 'skipped' }}
        run: benched store push
      - name: Make the report
        run: benched report --format html --output "$RUNNER_TEMP/report"
      - id: upload
        uses: @UPLOAD@
        with:
          # A re-run keeps the artifacts of earlier attempts, and Pages refuses two of one name.
          name: report-${{ github.run_attempt }}
          path: ${{ runner.temp }}/report
      - name: Look for regressions that have not been fixed
        # Times differ from one hosted runner to the next, and counts do not.
        run: @HISTORY_GATE@
      @KEEP_BUILDS@
