#!/bin/bash
# ci-image.sh ARCHITECTURE...
#
# Makes the image for CI jobs from the plugin's archives in build/dist, Debian's packages, helm and kustomize.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/packing.bash"
source packaging/builders.bash

# Besides git: what CI runners expect of a job's image, and what the Action's scripts call.
packages=(base-files bash ca-certificates coreutils curl dash findutils git grep gzip jq libc-bin mawk
  openssh-client sed tar tzdata)

# What the packages' own scripts would have done.
configure_system() {
  cat "$root"/usr/share/ca-certificates/mozilla/*.crt >"$root/etc/ssl/certs/ca-certificates.crt"
  ln -s mawk "$root/usr/bin/awk"
  install -m 644 "$root/usr/share/libc-bin/nsswitch.conf" "$root/etc"
  printf '%s\n' root:x:0:0::/root:/bin/bash nonroot:x:65532:65532::/tmp:/bin/bash >"$root/etc/passwd"
  printf '%s\n' root:x:0: nonroot:x:65532: >"$root/etc/group"
  chmod 1777 "$root/tmp"
  rm -r "$root"/usr/share/{info,locale,man}
}

add_plugin() {
  mkdir -p "$root"/usr/local/{bin,lib/appset}
  tar -xzf "$out/$(archive_for linux "$architecture")" -C "$root/usr/local/lib/appset"
  ln -s ../lib/appset/kubectl-appset "$root/usr/local/bin"
}

# add_go_program NAME PACKAGE [LINKER_FLAGS]
add_go_program() {
  local modules module program=$root/usr/local/bin/$1
  modules=$(go env GOMODCACHE)
  CGO_ENABLED=0 GOARCH=$architecture GOBIN='' GOPATH=$work/go GOMODCACHE=$modules \
    go install -trimpath -ldflags "-s ${3:-}" "$2"
  find "$work/go/bin" -type f -exec mv {} "$program" \;
  mkdir "$root/usr/share/doc/$1"
  # In the module cache, a capital letter is written as ! and the small one.
  for module in $(go version -m "$program" | awk '$1 == "mod" || $1 == "dep" { print $2 "@" $3 }'); do
    printf '\n======== %s ========\n\n' "$module"
    find "$modules/$(sed -E 's/[A-Z]/!\L&/g' <<<"$module")" -maxdepth 1 -type f \
      -iregex '.*/\(licen[cs]e\|copying\|notice\)[^/]*' -print0 | sort -z | xargs -0r cat
  done >"$root/usr/share/doc/$1/THIRD-PARTY-LICENSES"
}

for architecture in "$@"; do
  root=$work/$architecture
  packaging/debian-root.sh "$architecture" "build/tools/image-$architecture" "${packages[@]}"
  cp -a "build/tools/image-$architecture" "$root"
  configure_system
  add_plugin
  add_go_program helm "$helm_package" "-X helm.sh/helm/v4/internal/version.version=${helm_package#*@}"
  add_go_program kustomize "$kustomize_package"
  add_to_image appset-ci "$architecture" "$root" --config.cmd /bin/bash \
    --config.env PATH=/usr/local/bin:/usr/bin:/bin
done
write_image appset-ci
