#!/bin/bash
# debian-root.sh ARCHITECTURE FOLDER PACKAGE...
#
# Unpacks Debian's packages and all that they depend on into FOLDER, from this system's apt sources, and lists
# them in a dpkg database there. It needs no privileges, runs no package's scripts, and leaves the system's apt
# state alone. It does nothing if FOLDER was made from the same packages.
set -euo pipefail
shopt -s inherit_errexit
umask 022

architecture=$1
root=$(realpath --canonicalize-missing "$2")
shift 2
database=$root/var/lib/dpkg
[ "$(cat "$root.packages" 2>/dev/null)" != "$*" ] || exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

apt() {
  apt-get -qq -o Dir::State::Lists="$work/lists" -o Dir::State::status="$work/status" -o Dir::Cache="$work" \
    -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
    -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 "$@"
}

unpack() {
  local name
  name=$(dpkg-deb --field "$1" Package)
  [ "$(dpkg-deb --field "$1" Multi-Arch)" != same ] || name+=:$architecture
  dpkg-deb --vextract "$1" "$root" | sed 's|^\./$|/.|; s|^\./|/|; s|/$||' >"$database/info/$name.list"
  printf '%s\nStatus: install ok installed\n\n' "$(dpkg-deb --field "$1")" >>"$database/status"
}

echo "unpacking Debian's $architecture packages into $root" >&2
mkdir -p "$work"/{lists,archives}/partial
touch "$work/status"
# A third-party source may lack this architecture. What matters fails at the next step.
apt update || true
apt install --yes --download-only --no-install-recommends "$@"

rm -rf "$root" "$root.packages"
mkdir -p "$database/info"
echo 1 >"$database/info/format"
for package in "$work"/archives/*.deb; do unpack "$package"; done

# Seen from outside, an absolute link would lead into this system.
find "$root" -lname '/*' -printf '%p\0%l\0' | while IFS= read -rd '' link && IFS= read -rd '' target; do
  ln -sfn "$(realpath --canonicalize-missing --no-symlinks --relative-to="${link%/*}" "$root$target")" "$link"
done
echo "$*" >"$root.packages"
