name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    container: {image: "debian:12", options: --init}
    timeout-minutes: 90
    env:
      CCACHE_DIR: /tmp/ccache
      TIDY_CACHE: /tmp/tidy
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/cache@v4
        with:
          path: |
            /tmp/ccache
            /tmp/tidy
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run

  macos:
    uses: ./.github/workflows/macos.yml
