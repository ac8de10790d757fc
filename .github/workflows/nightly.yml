name: nightly

on:
  schedule:
    # Schedules on the hour are the ones that get dropped under load.
    - cron: "37 18 * * *"
  workflow_dispatch:
    inputs:
      seconds:
        description: How long each shard tests
        default: "3600"

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      # SHARED_REPOSITORY names a repository with the saved posts in posts/.
      - if: vars.SHARED_REPOSITORY != ''
        uses: actions/checkout@v6
        with:
          repository: ${{ vars.SHARED_REPOSITORY }}
          token: ${{ secrets.SHARED_TOKEN || github.token }}
          path: shared
      - if: vars.SHARED_REPOSITORY == ''
        run: echo "::warning::No posts are configured, so the bundled Python runs in their place."
      - run: |
          sudo apt-get update && sudo apt-get install -y python3-dev
          rustup toolchain install nightly --profile minimal
          cargo install --locked cargo-fuzz
      - uses: actions/cache/restore@v5
        with:
          path: fuzz/corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-${{ matrix.shard }}-
      - env:
          BANRYE_POSTS: ${{ vars.SHARED_REPOSITORY != '' && 'shared/posts' || '' }}
          SECONDS_EACH: ${{ inputs.seconds || '3600' }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: scripts/nightly --time "$SECONDS_EACH" --seed "$GITHUB_RUN_ID" --shard "$SHARD"
      # A cache cannot be changed and is not saved after a failure, so each run saves a new one.
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: fuzz/corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: nightly/shard-${{ matrix.shard }}
          overwrite: true

  thorough:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run --without-shared --thorough

  summary:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: nightly
      - run: cargo build --release --no-default-features
      - run: scripts/nightly-summary >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: nightly
          path: nightly
          overwrite: true
