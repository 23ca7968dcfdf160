#!/bin/bash
# dist.sh ARCHITECTURE...
#
# Packs the builds for Linux into an empty build/dist. This machine's own is in build, and another in
# build/ARCHITECTURE.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/packing.bash"
shopt -s inherit_errexit

loader_of() { readelf --program-headers "$1" | sed -n 's/.*interpreter: \(.*\)]/\1/p'; }

# The paths, within the sysroot, of the shared libraries that a file needs. ldd would have to run it.
libraries_of() {
  local name folder
  for name in $(readelf --dynamic "$1" | sed -n '/\[ld-linux/d; s/.*(NEEDED).*\[\(.*\)]/\1/p'); do
    folder=/lib/$multiarch
    [ -e "$sysroot$folder/$name" ] || folder=/usr$folder
    echo "$folder/$name"
    libraries_of "$sysroot$folder/$name"
  done | sort -u
}

# It holds no links, which krew refuses.
make_archive() {
  local root=$work/$architecture/archive program=$installed/usr/bin/kubectl-appset file
  install -D -t "$root/libexec" "$program"
  install "$sysroot$(loader_of "$program")" "$root/libexec/ld.so"
  for file in $(libraries_of "$program"); do install -m 644 -t "$root/libexec" "$sysroot$file"; done
  install "$build/packaging/launcher" "$root/kubectl-appset"
  install -t "$root" "$installed/usr/bin/kubectl_complete-appset"
  install -m 644 -t "$root" "$installed/$documents"/*
  install -m 644 -D -t "$root/completions" plugin/completion/scripts/{*.bash,*.fish,_*}
  pack "$root" | gzip --no-name >"$out/$(archive_for linux "$architecture")"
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

add_webhook_to_image() {
  local root=$work/$architecture/image program=$installed/usr/bin/appset-guard file
  install -D -t "$root/usr/bin" "$program"
  install -m 644 -D -t "$root/$documents" "$installed/$documents"/*
  for file in $(loader_of "$program") $(libraries_of "$program"); do install -D "$sysroot$file" "$root$file"; done
  cp -a "$sysroot/usr/share/zoneinfo" "$root/usr/share"
  rm -f "$root/usr/share/zoneinfo/localtime"
  install -m 644 -D {"$sysroot","$root"}/usr/share/doc/tzdata/copyright
  mkdir -p "$root"/{etc,usr/lib,var/lib/dpkg/status.d}
  echo "nonroot:x:65532:65532::/:/sbin/nologin" >"$root/etc/passwd"
  echo "nonroot:x:65532:" >"$root/etc/group"
  echo "hosts: files dns" >"$root/etc/nsswitch.conf"
  # Scanners read these, and so learn of the statically linked libraries too.
  install -m 644 "$sysroot"/etc/{os-release,debian_version} "$root/etc"
  for file in tzdata $(<"$build/packaging/linked-packages"); do
    dpkg-query --admindir "$sysroot/var/lib/dpkg" --status "$file" >"$root/var/lib/dpkg/status.d/${file%:*}"
  done
  add_to_image appset-guard "$architecture" "$root" --config.user 65532:65532 --config.entrypoint /usr/bin/appset-guard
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
for architecture in "$@"; do
  build=build sysroot=''
  if [ "$architecture" != "$(dpkg --print-architecture)" ]; then
    build=build/$architecture sysroot=$PWD/build/tools/sysroot-$architecture
  fi
  multiarch=$(dpkg-architecture --host-arch "$architecture" --query DEB_HOST_MULTIARCH 2>/dev/null)
  installed=$work/$architecture/installed
  DESTDIR=$installed cmake --install "$build" --prefix /usr --strip >/dev/null
  make_archive
  add_webhook_to_image
  # dpkg-shlibdeps knows only the packages of this system.
  [ -n "$sysroot" ] || make_deb
done
write_image appset-guard
make_chart
