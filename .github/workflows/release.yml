# A tag vX.Y.Z that matches the version in CMakeLists.txt is tested, packed and published.
# The images are pushed if their variables are set: see docs/development/releasing.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  DIST_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
  DIST_HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
  DIST_MAINTAINER: ${{ vars.DIST_MAINTAINER }}

jobs:
  build:
    runs-on: ubuntu-latest
    # The test of the image for CI mounts /dev and /proc in a chroot.
    container: {image: "debian:12", options: --init --cap-add SYS_ADMIN --security-opt apparmor=unconfined}
    timeout-minutes: 180
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - run: git config --global --add safe.directory "$PWD"
      - name: Check the tag against the project's version
        run: grep -F "project(appset-guard VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: .ci/run
      - run: make dist-test conform-arm64
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: build/dist, if-no-files-found: error}

  macos:
    uses: ./.github/workflows/macos.yml

  try:
    needs: build
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: ${{ runner.temp }}/dist
      - uses: ./
        with:
          path: |
            examples/guestbook.yaml
            examples/clusters.yaml
          download-url: file://${{ runner.temp }}/dist

  publish:
    needs: [try, macos]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v4
        with: {pattern: dist*, merge-multiple: true, path: build/dist}
      - run: cd build/dist && sha256sum --check SHA256SUMS
      - name: Add the archives for macOS to krew's manifest and the formula
        run: packaging/index.sh
      - name: Push the images
        env:
          IMAGE_REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
          CI_IMAGE_REPOSITORY: ${{ vars.CI_IMAGE_REPOSITORY }}
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          version=${GITHUB_REF_NAME#v}
          push() {
            [ -n "$2" ] || return 0
            skopeo login --username "$REGISTRY_USER" --password-stdin "${2%%/*}" <<<"$REGISTRY_PASSWORD"
            skopeo copy --all --preserve-digests "oci-archive:build/dist/${1}_${version}_linux.oci.tar" "docker://$2:$version"
          }
          push appset-guard "$IMAGE_REPOSITORY"
          push appset-ci "$CI_IMAGE_REPOSITORY"
      - name: Attach the files to a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes build/dist/*
