name: ci

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: ci-${{ hashFiles('Cargo.lock') }}
      # The posts and published cases are not ours to commit. SHARED_REPOSITORY names a
      # repository with posts/ and cases/, and SHARED_TOKEN can read it.
      - id: shared
        if: vars.SHARED_REPOSITORY != '' && github.event_name == 'push'
        uses: actions/checkout@v6
        with:
          repository: ${{ vars.SHARED_REPOSITORY }}
          token: ${{ secrets.SHARED_TOKEN || github.token }}
          path: shared
      - if: steps.shared.outcome == 'success'
        run: mv shared ../shared && .ci/run
      - if: steps.shared.outcome == 'skipped'
        run: |
          echo "::warning::The tests that need the posts and published cases did not run."
          .ci/run --without-shared
