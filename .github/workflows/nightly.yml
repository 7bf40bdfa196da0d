name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

concurrency: nightly

permissions: {}

jobs:
  # This job installs and runs packages that nobody has reviewed, so it can only read.
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    permissions:
      contents: read
    outputs:
      has-site: ${{ steps.site.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # asv orders its results by the commits
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"

      # A branch, because caches and artifacts expire.
      - name: Restore the history
        run: |
          mkdir history
          if git rev-parse --verify --quiet origin/nightly-history; then
            git archive origin/nightly-history | tar -x -C history
          fi

      - run: make nightly

      # A red night is kept and published too.
      - uses: actions/upload-pages-artifact@v5
        id: site
        if: ${{ !cancelled() && hashFiles('site/index.html') != '' }}
        with:
          path: site
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        with:
          name: history
          path: history

  publish:
    needs: run
    if: ${{ !cancelled() && needs.run.outputs.has-site == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      # Outside the checkout, so that nothing in it can change what git does.
      - uses: actions/download-artifact@v7
        with:
          name: history
          path: ${{ runner.temp }}/history
      - name: Keep the history
        run: |
          git --work-tree="$RUNNER_TEMP/history" add --all
          parent=$(git rev-parse --verify --quiet origin/nightly-history || true)
          commit=$(git -c user.name=nightly -c user.email=nightly@users.noreply.github.com \
            commit-tree "$(git write-tree)" ${parent:+-p "$parent"} -m "Add a night")
          git push origin "$commit:refs/heads/nightly-history"
      - uses: actions/deploy-pages@v5
        id: deploy
