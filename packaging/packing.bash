# shellcheck shell=bash disable=SC2034
# What the scripts that fill build/dist share. docs/reference/packages.md lists the files and the variables.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

version=$(sed -n 's/^project(appset-guard VERSION \([0-9.]*\) .*/\1/p' CMakeLists.txt)
summary="Check, render and explain Argo CD ApplicationSets"
out=$PWD/build/dist
documents=usr/share/doc/appset-guard

: "${DIST_URL:=file://$out}" "${DIST_HOMEPAGE:=}" "${DIST_MAINTAINER:=AppSet Guard maintainers}"
: "${SOURCE_DATE_EPOCH:=$(git log -1 --format=%ct 2>/dev/null || date +%s)}"
export SOURCE_DATE_EPOCH LC_ALL=C

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# archive_for SYSTEM ARCHITECTURE
archive_for() { echo "kubectl-appset_${version}_$1_$2.tar.gz"; }

sha256_of() { sha256sum <"$1" | cut -d ' ' -f 1; }

# pack FOLDER: a tar stream that depends on nothing but the names, contents and modes.
pack() {
  find "$1" -mindepth 1 -maxdepth 1 -printf '%P\n' | sort |
    tar --create --directory "$1" --sort=name --owner=0 --group=0 --numeric-owner \
      --mtime="@$SOURCE_DATE_EPOCH" --files-from -
}

# add_to_image NAME ARCHITECTURE FOLDER [UMOCI_CONFIG_FLAG...]
add_to_image() {
  local layout=$work/$1.oci created label=org.opencontainers.image
  created=$(date --utc --date "@$SOURCE_DATE_EPOCH" +%FT%TZ)
  [ -d "$layout" ] || umoci init --layout "$layout"
  umoci new --image "$layout:$2"
  pack "$3" >"$work/layer.tar"
  umoci raw add-layer --image "$layout:$2" --history.created "$created" --history.created_by "make dist" "$work/layer.tar"
  umoci config --image "$layout:$2" --no-history --created "$created" --os linux --architecture "$2" \
    --config.label "$label.title=$1" --config.label "$label.version=$version" \
    --config.label "$label.licenses=Apache-2.0" ${DIST_HOMEPAGE:+--config.label "$label.source=$DIST_HOMEPAGE"} "${@:4}"
}

# write_image NAME gathers its architectures under one index, which umoci cannot do.
write_image() {
  local layout=$work/$1.oci index=$work/index.json type=application/vnd.oci.image.index.v1+json digest
  local tag=org.opencontainers.image.ref.name
  umoci gc --layout "$layout"
  jq --arg type "$type" --arg tag "$tag" '{schemaVersion: 2, mediaType: $type, manifests: [.manifests[]
    | {mediaType, digest, size, platform: {os: "linux", architecture: .annotations[$tag]}}]}' "$layout/index.json" >"$index"
  digest=$(sha256_of "$index")
  cp "$index" "$layout/blobs/sha256/$digest"
  jq --null-input --arg type "$type" --arg tag "$tag" --arg version "$version" --arg digest "sha256:$digest" \
    --argjson size "$(wc -c <"$index")" \
    '{schemaVersion: 2, manifests: [{mediaType: $type, $digest, $size, annotations: {($tag): $version}}]}' >"$layout/index.json"
  chmod -R a+rX "$layout"
  pack "$layout" >"$out/${1}_${version}_linux.oci.tar"
}
