# A tag vX.Y.Z that matches the version in CMakeLists.txt is tested, packed and published.
# The image is pushed if the variable IMAGE_REPOSITORY is set: see docs/reference/packages.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: {image: "debian:12", options: --init}
    timeout-minutes: 120
    env:
      DIST_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      DIST_HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
      DIST_MAINTAINER: ${{ vars.DIST_MAINTAINER }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - run: git config --global --add safe.directory "$PWD"
      - name: Check the tag against the project's version
        run: grep -F "project(appset-guard VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: .ci/run
      - run: make dist-test
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: build/dist, if-no-files-found: error}

  try:
    needs: build
    runs-on: ubuntu-latest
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
    needs: try
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: dist}
      - run: sha256sum --check SHA256SUMS
      - name: Push the image
        if: vars.IMAGE_REPOSITORY != ''
        env:
          IMAGE_REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          skopeo login --username "$REGISTRY_USER" --password-stdin "${IMAGE_REPOSITORY%%/*}" <<<"$REGISTRY_PASSWORD"
          version=${GITHUB_REF_NAME#v}
          skopeo copy --preserve-digests "oci-archive:appset-guard_${version}_linux_amd64.oci.tar" \
            "docker://$IMAGE_REPOSITORY:$version"
      - name: Attach the files to a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
