name: Checks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  records:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --editable .
      - run: riskzoo check
      - name: The table of encoders is current
        run: riskzoo list --markdown | diff docs/encoder-table.md -

  weights:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --editable .
      - name: Every source of a changed record gives the same features
        shell: bash
        run: |
          git worktree add "$RUNNER_TEMP/base" HEAD^
          python .github/records.py changed "$RUNNER_TEMP/base" | xargs --no-run-if-empty riskzoo check --download

  tests:
    # The report's tests need Debian's chromium package, which .ci/run installs as root.
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  oldest:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: apt-get update -qq && apt-get install -y -qq chromium
      - run: make test-oldest

  elsewhere:
    # These folders hold the tests that need no download, browser, fork or signal.
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      OMP_NUM_THREADS: "1"
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --editable ".[dev]"
      - run: >-
          pytest -n auto -m "not slow and not weights" tests/probe tests/risk tests/selection tests/classifier
          tests/auditing tests/metadata tests/own tests/features/test_extract.py tests/features/test_compiled.py
