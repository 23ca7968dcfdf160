# Builds, tests and packs the plugin on macOS, for CI and for a release.
name: macOS

on: workflow_call

permissions:
  contents: read

jobs:
  plugin:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Choose an Xcode whose libc++ has std::stop_token
        run: sudo xcode-select --switch "$(printf '%s\n' /Applications/Xcode_26*.app | tail -n 1)"
      - run: brew bundle --file packaging/Brewfile
      - run: brew install dylibbundler go helm kustomize
      - run: python3 -m venv build/python && build/python/bin/pip install pyyaml
      - run: cmake --preset macos && cmake --build --preset macos
      - run: ctest --preset macos --no-tests=error
      - run: make conform SETUP=true PROGRAMS= WEBHOOK_SUITES= PYTHON=build/python/bin/python
      - run: packaging/macos.sh
      - run: cd build/dist && sha256sum -- *.tar.gz >SHA256SUMS
      - uses: ./
        with:
          path: examples/repository
          download-url: file://${{ github.workspace }}/build/dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.runner }}
          path: build/dist/*.tar.gz
          if-no-files-found: error
