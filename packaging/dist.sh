#!/bin/bash
# Packs the release build into build/dist. docs/reference/packages.md lists the files and the variables.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."
umask 022

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)
architecture=$(dpkg --print-architecture)
summary="Check, render and explain Argo CD ApplicationSets"
out=$PWD/build/dist
archive=kubectl-appset_${version}_linux_$architecture.tar.gz

: "${DIST_URL:=file://$out}" "${DIST_HOMEPAGE:=}" "${DIST_MAINTAINER:=AppSet Guard maintainers}"
: "${SOURCE_DATE_EPOCH:=$(git log -1 --format=%ct 2>/dev/null || date +%s)}"
export SOURCE_DATE_EPOCH LC_ALL=C

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
installed=$work/installed
documents=usr/share/doc/appset-guard

# pack FOLDER: a tar stream that depends on nothing but the names, contents and modes.
pack() {
  find "$1" -mindepth 1 -maxdepth 1 -printf '%P\n' | sort |
    tar --create --directory "$1" --sort=name --owner=0 --group=0 --numeric-owner \
      --mtime="@$SOURCE_DATE_EPOCH" --files-from -
}

libraries_of() { ldd "$1" | awk '$2 == "=>" { print $3 }'; }
loader_of() { readelf --program-headers "$1" | sed -n 's/.*interpreter: \(.*\)]/\1/p'; }
sha256_of() { sha256sum <"$1" | cut -d ' ' -f 1; }

# It holds no links, which krew refuses.
make_archive() {
  local root=$work/archive program=$installed/usr/bin/kubectl-appset
  install -D -t "$root/libexec" "$program"
  install "$(loader_of "$program")" "$root/libexec/ld.so"
  libraries_of "$program" | xargs install -m 644 -t "$root/libexec"
  install build/packaging/launcher "$root/kubectl-appset"
  install -t "$root" "$installed/usr/bin/kubectl_complete-appset"
  install -m 644 -t "$root" "$installed/$documents"/*
  install -m 644 -D -t "$root/completions" plugin/completion/scripts/{*.bash,*.fish,_*}
  pack "$root" | gzip --no-name >"$out/$archive"
}

make_krew_manifest() {
  {
    cat <<END
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: appset
spec:
  version: v$version
  shortDescription: $summary
  description: |
    Renders ApplicationSets as Argo CD does, from files or a cluster and with
    no Argo CD server. Validates them, shows which Applications a change would
    create, alter and delete, and explains what is stuck.
  caveats: |
    For completion in kubectl:
      script=\${KREW_ROOT:-\$HOME/.krew}/bin/kubectl_complete-appset
      kubectl appset completion kubectl > "\$script" && chmod +x "\$script"
  platforms:
    - selector:
        matchLabels: {os: linux, arch: $architecture}
      uri: ${DIST_URL%/}/$archive
      sha256: "$(sha256_of "$out/$archive")"
      bin: kubectl-appset
END
    [ -z "$DIST_HOMEPAGE" ] || echo "  homepage: $DIST_HOMEPAGE"
  } >"$out/appset.yaml"
}

# shellcheck disable=SC2016 # The fields are dpkg's.
make_deb() {
  local root=$work/deb/debian/appset-guard depends sources
  mkdir -p "$root/DEBIAN"
  cp -a "$installed/usr" "$root"
  # Debian's zsh looks here for what packages install.
  mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
  rm "$root/$documents/LICENSE"
  cat >"$root/$documents/copyright" <<END
AppSet Guard is under the Apache License, Version 2.0, whose text is in
/usr/share/common-licenses/Apache-2.0.

The programs hold libraries under other licences. THIRD-PARTY-LICENSES, beside
this file, has their copyright notices and terms.
END
  touch "$work/deb/debian/control"
  depends=$(cd "$work/deb" && dpkg-shlibdeps -O "$root"/usr/bin/{appset-guard,kubectl-appset})
  sources=$(xargs dpkg-query -W -f '${source:Package} (= ${source:Version})\n' <build/packaging/linked-packages)
  cat >"$root/DEBIAN/control" <<END
Package: appset-guard
Version: $version
Architecture: $architecture
Maintainer: $DIST_MAINTAINER
Section: admin
Priority: optional
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Recommends: ca-certificates, git, tzdata
Static-Built-Using: $(sort -u <<<"$sources" | paste -sd , | sed 's/,/, /g')
Description: $summary
 appset-guard is an admission webhook that validates ApplicationSets and stops
 accidental mass deletion. kubectl-appset, a kubectl plugin, runs the same
 checks on files or a cluster.
END
  [ -z "$DIST_HOMEPAGE" ] || echo "Homepage: $DIST_HOMEPAGE" >>"$root/DEBIAN/control"
  (cd "$root" && find usr -type f | sort | xargs md5sum >DEBIAN/md5sums)
  dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$out/appset-guard_${version}_$architecture.deb" >/dev/null
}

fill_image() {
  local root=$1 program=$installed/usr/bin/appset-guard file
  install -D -t "$root/usr/bin" "$program"
  install -m 644 -D -t "$root/$documents" "$installed/$documents"/*
  for file in $(loader_of "$program") $(libraries_of "$program"); do install -D "$file" "$root$file"; done
  cp -a /usr/share/zoneinfo "$root/usr/share"
  rm -f "$root/usr/share/zoneinfo/localtime"
  install -m 644 -D {,"$root"}/usr/share/doc/tzdata/copyright
  mkdir -p "$root"/{etc,usr/lib,var/lib/dpkg/status.d}
  echo "nonroot:x:65532:65532::/:/sbin/nologin" >"$root/etc/passwd"
  echo "nonroot:x:65532:" >"$root/etc/group"
  echo "hosts: files dns" >"$root/etc/nsswitch.conf"
  # Scanners read these, and so learn of the statically linked libraries too.
  install -m 644 /etc/os-release /etc/debian_version "$root/etc"
  for file in tzdata $(<build/packaging/linked-packages); do
    dpkg-query --status "$file" >"$root/var/lib/dpkg/status.d/${file%:*}"
  done
}

make_image() {
  local image=$work/oci:$version created label=org.opencontainers.image
  created=$(date --utc --date "@$SOURCE_DATE_EPOCH" +%FT%TZ)
  fill_image "$work/image"
  pack "$work/image" >"$work/layer.tar"
  umoci init --layout "$work/oci"
  umoci new --image "$image"
  umoci raw add-layer --image "$image" --history.created "$created" --history.created_by "make dist" "$work/layer.tar"
  umoci config --image "$image" --no-history --created "$created" --os linux --architecture "$architecture" \
    --config.user 65532:65532 --config.entrypoint /usr/bin/appset-guard \
    --config.label "$label.title=appset-guard" --config.label "$label.version=$version" \
    --config.label "$label.licenses=Apache-2.0" ${DIST_HOMEPAGE:+--config.label "$label.source=$DIST_HOMEPAGE"}
  umoci gc --layout "$work/oci"
  chmod -R a+rX "$work/oci"
  pack "$work/oci" >"$out/appset-guard_${version}_linux_$architecture.oci.tar"
}

# Helm stamps the files with the time of day, so they are packed again.
make_chart() {
  mkdir "$work/chart"
  helm package manifests/chart --version "$version" --app-version "$version" --destination "$work" >/dev/null
  tar -xf "$work/appset-guard-$version.tgz" -C "$work/chart"
  pack "$work/chart" | gzip --no-name >"$out/appset-guard-$version.tgz"
}

rm -rf "$out"
mkdir -p "$out"
DESTDIR=$installed cmake --install build --prefix /usr --strip >/dev/null

make_archive
make_krew_manifest
make_deb
make_image
make_chart
cd "$out"
sha256sum -- * | tee "$work/SHA256SUMS"
mv "$work/SHA256SUMS" .
