name: nightly

on:
  schedule:
    - cron: "37 18 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  diff:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v6
      - run: cargo test
      - run: >-
          cargo banrye diff --time 1200 --seed "$GITHUB_RUN_ID" --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --junit junit.xml --json > shard-${{ matrix.shard }}.json
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: |
            shard-*.json
            junit.xml
            counterexamples

  summary:
    needs: diff
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
      - run: cargo banrye merge shard-*.json --markdown "$GITHUB_STEP_SUMMARY"

  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: cargo install --locked cargo-fuzz
      - run: cargo fuzz run --sanitizer none PROBLEM -- -max_total_time=1200 -timeout=20
      - if: failure()
        run: cargo banrye replay fuzz/artifacts --markdown "$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: fuzz
          path: counterexamples
