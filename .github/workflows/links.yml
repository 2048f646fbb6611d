name: Links

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  links:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --editable .
      - name: Every encoder has a source that answers
        run: riskzoo check --links

  digests:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --editable .
      - name: Download this week's share of the weights that have no digest
        run: python .github/records.py unpinned "$(date +%V)" | xargs --no-run-if-empty riskzoo check --download --pin
      - name: Propose the digests of those that passed
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git diff --quiet && exit
          git switch --create "digests-$GITHUB_RUN_ID"
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --all --message "Pin the weights that passed their check"
          git push origin HEAD
          gh pr create --fill --head "digests-$GITHUB_RUN_ID"
