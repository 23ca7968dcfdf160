#!/bin/bash
# licences.sh SYSROOT DEPENDENCY_FILE... -- HEADER...
#
# Finds the Debian packages of what the linker read and of the headers. Writes their names to linked-packages,
# and their copyright files to THIRD-PARTY-LICENSES.
set -euo pipefail
export LC_ALL=C

sysroot=$(realpath "$1")
sysroot=${sysroot%/}
shift
export DPKG_ADMINDIR=$sysroot/var/lib/dpkg

inputs=()
while [ "$1" != -- ]; do
  # Each input stands on a line of its own, as a rule with no prerequisites. Ours are relative.
  mapfile -t -O "${#inputs[@]}" inputs < <(sed -n 's|^\(/.*\):$|\1|p' "$1")
  shift
done
mapfile -t files < <(realpath "${inputs[@]}" "${@:2}" | sort -u)
files=("${files[@]#"$sysroot"}")

# dpkg knows a file of /usr/lib under that name or under /lib, and fails for the other.
owners=$(dpkg-query --search "${files[@]}" "${files[@]#/usr}" 2>/dev/null) || true
for file in "${files[@]}"; do
  grep -qF "${file#/usr}" <<<"$owners" || { echo "no package owns $file, so its licence is unknown" >&2; exit 1; }
done
awk -F ': ' '{ print $1 }' <<<"$owners" | sort -u >linked-packages

heading() { printf '\n======== %s ========\n\n' "$1"; }

notices=$(
  # shellcheck disable=SC2016 # The fields are dpkg's.
  xargs dpkg-query --show --showformat '${source:Package} ${source:Version} ${Package}\n' <linked-packages |
    sort | sort --stable --unique --key 1,1 |
    while read -r source version package; do
      heading "$source $version"
      cat "$sysroot/usr/share/doc/$package/copyright" || exit
    done
)

{
  echo "AppSet Guard holds, or comes with, unmodified libraries from these Debian source packages."
  echo "\`apt-get source NAME=VERSION\` gives the source of each."
  echo "$notices"
  for licence in "$sysroot"/usr/share/common-licenses/*; do
    grep -qF "${licence#"$sysroot"}" <<<"$notices" || continue
    heading "${licence#"$sysroot"}"
    cat "$licence"
  done
} >THIRD-PARTY-LICENSES
